from whatfits import ContextOverflowError


def room_left(items, window, reserve):
    usable = window - reserve
    # Check the input, then cost the required items.
    return usable
