def run_agent(question, model, weather):
    messages = [{"role": "user", "content": question}]
    reply = model(messages)
    # 如果回复要查某个城市，就查出来，再调用一次模型。
    messages.append(reply)
    return messages
