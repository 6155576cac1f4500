from whatfits import ContextOverflowError


def room_left(items, window, reserve):
    usable = window - reserve
    # 先检查输入，再扣除必选项。
    return usable
