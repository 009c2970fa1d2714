from charts.theme import labelled_axis


def test_long_names_that_differ_at_the_end_stay_apart():
    ticks = labelled_axis([f"transformer-big_ft_seed{n}" for n in (1, 2)], 16)["ticktext"]
    assert ticks == ["transfor…t_seed1", "transfor…t_seed2"]
