"""Real models, with rough figures for simulating their listings."""

from typing import NamedTuple


class CarModel(NamedTuple):
    make: str
    name: str
    body: str
    seats: int
    fuels: str
    """Initials, repeated by how common each is: Petrol, Diesel, Hybrid, plug-In, Electric, Cell."""
    new_price: int
    """In thousands of euros."""
    first_year: int = 2010
    has_manual: bool = True


FUELS = {
    "P": "petrol",
    "D": "diesel",
    "H": "hybrid",
    "I": "plug-in hybrid",
    "E": "electric",
    "C": "hydrogen",
}

MODELS = [
    CarModel("Audi", "A3", "hatchback", 5, "PPPDDI", 35),
    CarModel("Audi", "A4 Avant", "wagon", 5, "PDD", 45),
    CarModel("Audi", "Q5", "SUV", 5, "PDD", 56, has_manual=False),
    CarModel("Audi", "Q7", "SUV", 7, "PDD", 78, has_manual=False),
    CarModel("Audi", "TT", "coupe", 4, "P", 46),
    CarModel("BMW", "1 Series", "hatchback", 5, "PPD", 34),
    CarModel("BMW", "3 Series", "sedan", 5, "PPDDI", 47),
    CarModel("BMW", "4 Series", "coupe", 4, "PPD", 54, 2014),
    CarModel("BMW", "5 Series Touring", "wagon", 5, "PDD", 62, has_manual=False),
    CarModel("BMW", "X3", "SUV", 5, "PDD", 57, has_manual=False),
    CarModel("BMW", "Z4", "convertible", 2, "P", 52),
    CarModel("Citroën", "C3", "hatchback", 5, "PPD", 18),
    CarModel("Citroën", "Berlingo", "people carrier", 5, "PDD", 26),
    CarModel("Dacia", "Sandero", "hatchback", 5, "P", 13),
    CarModel("Dacia", "Duster", "SUV", 5, "PPD", 19),
    CarModel("Dacia", "Jogger", "people carrier", 7, "P", 19, 2022),
    CarModel("Fiat", "500", "hatchback", 4, "P", 16),
    CarModel("Ford", "Fiesta", "hatchback", 5, "PPPD", 19),
    CarModel("Ford", "Focus", "hatchback", 5, "PPD", 27),
    CarModel("Ford", "Kuga", "SUV", 5, "PPDDI", 35),
    CarModel("Ford", "Galaxy", "people carrier", 7, "PDDD", 44),
    CarModel("Ford", "Mustang", "coupe", 4, "P", 54, 2015),
    CarModel("Ford", "Ranger", "pickup", 5, "D", 42),
    CarModel("Honda", "Jazz", "hatchback", 5, "PH", 23),
    CarModel("Honda", "CR-V", "SUV", 5, "P", 38),
    CarModel("Hyundai", "i30", "hatchback", 5, "PPD", 24),
    CarModel("Hyundai", "Kona", "crossover", 5, "PPEE", 29, 2018),
    CarModel("Hyundai", "Ioniq 5", "crossover", 5, "E", 48, 2021),
    CarModel("Hyundai", "Santa Fe", "SUV", 7, "DDDI", 50),
    CarModel("Kia", "Niro", "crossover", 5, "HHIE", 32, 2019),
    CarModel("Kia", "Sportage", "SUV", 5, "PD", 32),
    CarModel("Kia", "Sorento", "SUV", 7, "DDDI", 50),
    CarModel("Mazda", "CX-5", "SUV", 5, "PD", 35, 2012),
    CarModel("Mazda", "MX-5", "convertible", 2, "P", 31),
    CarModel("Mercedes-Benz", "A-Class", "hatchback", 5, "PPDDI", 36),
    CarModel("Mercedes-Benz", "C-Class", "sedan", 5, "PPDDI", 49),
    CarModel("Mercedes-Benz", "E-Class", "sedan", 5, "PDDI", 63, has_manual=False),
    CarModel("Mercedes-Benz", "GLC", "SUV", 5, "PDDI", 60, 2016, has_manual=False),
    CarModel("Mini", "Cooper", "hatchback", 4, "P", 26),
    CarModel("Nissan", "Leaf", "hatchback", 5, "E", 33, 2012),
    CarModel("Nissan", "Qashqai", "crossover", 5, "PPD", 29),
    CarModel("Opel", "Corsa", "hatchback", 5, "PPPD", 19),
    CarModel("Opel", "Astra Sports Tourer", "wagon", 5, "PD", 27, 2011),
    CarModel("Peugeot", "208", "hatchback", 5, "PPPD", 21, 2012),
    CarModel("Peugeot", "5008", "SUV", 7, "PD", 39, 2017),
    CarModel("Porsche", "718 Boxster", "convertible", 2, "P", 72, 2016),
    CarModel("Renault", "Clio", "hatchback", 5, "PPPD", 19),
    CarModel("Renault", "Zoe", "hatchback", 5, "E", 30, 2013),
    CarModel("Renault", "Grand Scénic", "people carrier", 7, "PD", 33),
    CarModel("Škoda", "Fabia", "hatchback", 5, "P", 18),
    CarModel("Škoda", "Octavia Combi", "wagon", 5, "PPDDI", 31),
    CarModel("Škoda", "Kodiaq", "SUV", 7, "PD", 42, 2017),
    CarModel("Tesla", "Model 3", "sedan", 5, "E", 47, 2019),
    CarModel("Tesla", "Model Y", "SUV", 5, "E", 52, 2021),
    CarModel("Toyota", "Yaris", "hatchback", 5, "PHH", 22, 2012),
    CarModel("Toyota", "Corolla", "hatchback", 5, "H", 30, 2019),
    CarModel("Toyota", "Prius+", "people carrier", 7, "H", 35, 2012),
    CarModel("Toyota", "RAV4", "SUV", 5, "PHHH", 41, 2016),
    CarModel("Toyota", "Hilux", "pickup", 5, "D", 41),
    CarModel("Toyota", "Mirai", "sedan", 5, "C", 66, 2021),
    CarModel("Volkswagen", "Polo", "hatchback", 5, "PPPD", 21),
    CarModel("Volkswagen", "Golf", "hatchback", 5, "PPPDDI", 30),
    CarModel("Volkswagen", "Passat Variant", "wagon", 5, "PDDDI", 42),
    CarModel("Volkswagen", "Tiguan", "SUV", 5, "PD", 38),
    CarModel("Volkswagen", "Touran", "people carrier", 7, "PD", 37),
    CarModel("Volkswagen", "ID.3", "hatchback", 5, "E", 39, 2020),
    CarModel("Volvo", "V60", "wagon", 5, "PDDI", 47, 2011),
    CarModel("Volvo", "XC90", "SUV", 7, "DDI", 78, 2015, has_manual=False),
]
