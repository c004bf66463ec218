WEIGHTS = dict.fromkeys(
    ("waiting", "my_turn", "i_knocked", "rival_knocked"), (0, 0, 0, 0, 1) + (0,) * 18
)
