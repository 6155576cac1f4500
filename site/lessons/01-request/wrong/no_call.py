def run_agent(question, model, weather):
    messages = [{"role": "user", "content": question}]
    for _ in range(10):
        reply = model(messages)
        if "city" not in reply:
            messages.append(reply)
            break
        messages.append({"role": "tool", "content": weather[reply["city"]]})
    return messages
