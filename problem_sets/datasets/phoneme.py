from problem_sets.datasets.record import Record


class Phoneme(Record):
    name = "phoneme"
