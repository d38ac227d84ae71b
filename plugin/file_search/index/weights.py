class Weights:
    character = 0.5
    light = 0.35
    compound = 0.5
    accent = 0.97
    inflection = 0.85
    near = 0.8
    near_share = 0.6
    near_share_short = 0.75
    slip = 0.3
    two_edits = 6
    three_edits = 10
    first_letter = 0.5
    sound = 0.4
    frequency = 0.1
    typo = 0.9
    typo_beside_inflection = 0.7
    typo_decay = 0.7
    runner_up = 0.5
    typo_spread = 1.5
    max_cost = 9
    doubt = 0.6

    idf_power = 1.0
    burst = 0.4
    word_length = 0.4
    opening = 0.4
    opening_words = 4
    paragraph_bytes = 1000
    paragraph_half = 1.0
    file_half = 2.0
    line_half = 1.5

    own = 0.7
    sentence = 0.3
    previous = 0.15
    around = 0.1
    heading = 0.3
    title = 0.55
    file = 0.1
    line = 0.15
    paragraph = 0.5
    repeat = 0.2
    adjacent = 0.1
    close = 0.05
    year = 0.13
    number = 0.06
    total = 2.0
    echo = 0.8
    pool = 96
    w_floor = 0.4
    w_power = 2
    w_left = 1.0


WEIGHTS = Weights()
