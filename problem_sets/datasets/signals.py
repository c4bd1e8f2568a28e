from problem_sets.datasets.record import Record


class Signals(Record):
    name = "signals"
