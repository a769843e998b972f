"""What the window can be doing. Modes form a stack, and the top one gets the input.

`watching` is at the bottom. Each other module has a function `enter(stack)`, and is imported only when it is
asked for.
"""
