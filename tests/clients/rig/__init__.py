"""Real agent clients, driven by a scripted model on loopback.

A test lists what the model does, and asserts on what the model is then sent. That shows what reaches
a model, never what a real one would do with it.
"""
