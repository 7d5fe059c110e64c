"""A module per agent. Each only translates, with two functions:

read(payload) -> Event | None    None where the hook has nothing to do
write(event, reply) -> str       what to print
"""
