def count(text):
    return text.count(" ")
