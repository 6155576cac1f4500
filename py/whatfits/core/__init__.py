"""The ideas of the course. Standard library only, and no input or output.

The five modules here are the packer. Read items, counters, builder, ordering and render, in that
order. Each folder adds one idea to it.
"""
