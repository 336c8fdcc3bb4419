"""Search methods. Each minimises the loss of an `Objective`, whatever that measures."""
