def run_agent(question, model, weather):
    messages = [{"role": "user", "content": question}]
    reply = model(messages)
    # If the reply asks for a city, look it up and call the model again.
    messages.append(reply)
    return messages
