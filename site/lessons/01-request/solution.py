def run_agent(question, model, weather):
    messages = [{"role": "user", "content": question}]
    for _ in range(10):
        reply = model(messages)
        messages.append(reply)
        if "city" not in reply:
            break
        messages.append({"role": "tool", "content": weather[reply["city"]]})
    return messages
