"""Made-up listings, laid out as sites in several countries export them."""

import json

import pytest

from kgrec import KgrecError
from tests.support import problems, snapshot_of, values

# Each case is a file, and for some attributes their unit and their values in the order of ids.
LISTINGS = {
    "uk": (
        """\
        Title,Price,Reg year,Mileage,Fuel type,Gearbox,Body type,Engine size
        Ford Focus Zetec,"£8,995",2018 (68 reg),"45,120 miles",Petrol,Manual,Estate,1.0L
        Kia Niro 2,"£15,250 ono",2020 (20 reg),21k miles,Petrol Hybrid,Automatic,SUV,1.6L
        Ford Transit,"£12,000 + VAT",2019 (19 reg),"88,000 miles",Diesel,Manual,Panel Van,2.0L
        """,
        {
            "price": ("£", 8995, 15_250, None),
            "year": (None, 2018, 2020, 2019),
            "mileage": ("mi", 45_120, 21_000, 88_000),
            "engine_size": ("L", 1, 1.6, 2),
            "body": (None, "wagon", "SUV", "van"),
        },
    ),
    "classifieds": (
        """\
        id,price,year,manufacturer,model,cylinders,fuel,odometer,title_status,drive,type,lat
        71,33590,2014.0,gmc,sierra,8 cylinders,gas,57923.0,clean,4wd,truck,32.59
        72,0,2010.0,chevrolet,malibu,other,gas,71229.0,salvage,fwd,sedan,32.59
        73,9500,2012.0,toyota,sienna,6 cylinders,hybrid,9999999,clean,fwd,mini-van,33.125
        """,
        {
            "price": (None, 33_590, None, 9500),
            "mileage": (None, 57_923, 71_229, None),
            "cylinders": (None, 8, None, 6),
            "fuel": (None, "petrol", "petrol", "hybrid"),
            "body": (None, "truck", "sedan", "people carrier"),
        },
    ),
    "dealers": (
        """\
        brand,model,model_year,milage,fuel_type,transmission,ext_col,price
        Ford,Explorer,2013,"51,000 mi.",E85 Flex Fuel,6-Speed A/T,Black,"$10,300"
        Lexus,RX 350,2022,"22,372 mi.",Gasoline,Automatic CVT,Blue,Not Priced
        Audi,Q3,2021,"9,835 mi.",–,6-Speed M/T,White,"$34,999"
        """,
        {
            "price": ("$", 10_300, None, 34_999),
            "mileage": ("mi", 51_000, 22_372, 9835),
            "transmission": (None, "automatic", "CVT", "manual"),
            "fuel": (None, "flex-fuel", "petrol", None),
        },
    ),
    "france": (
        """\
        Réf;Marque;Modèle;Mise en circulation;Kilométrage;Énergie;Boîte;Puissance DIN;Prix (€ TTC)
        a;Peugeot;2008;03/2019;45 000 km;Essence;Manuelle;130 ch;14 990
        b;Renault;Zoé;11/2020;8 200 km;Électrique;Automatique;108 ch;12 500,50
        c;Citroën;C3;01/2017;120 000 km;Diesel;Manuelle;75 ch;Nous consulter
        """,
        {
            "price": ("€", 14_990, 12_500.5, None),
            "year": (None, 2019, 2020, 2017),
            "mileage": ("km", 45_000, 8200, 120_000),
            "power": ("PS", 130, 108, 75),
            "model": (None, "2008", "Zoé", "C3"),
            "fuel": (None, "petrol", "electric", "diesel"),
        },
    ),
    "germany": (
        """\
        Titel;Preis;EZ;km-Stand;Leistung;Hubraum;Kraftstoffart;Gewicht;Verbrauch
        VW Golf Variant;18.900 € VB;05/2019;61.000;110 kW (150 PS);1.968 cm³;Diesel;1.450 kg;4,5 l/100km
        Opel Corsa;950 €;02/2005;201.500;44 kW (60 PS);998 cm³;Benzin;975 kg;5,6 l/100km
        Kia Niro;21.490,- €;07/2021;900;104 kW (141 PS);1.580 cm³;Elektro/Benzin;1.490 kg;k. A.
        """,  # noqa: E501
        {
            "price": ("€", 18_900, 950, 21_490),
            "mileage": ("km", 61_000, 201_500, 900),
            "engine_size": ("cc", 1968, 998, 1580),
            "weight": ("kg", 1450, 975, 1490),
            "fuel_consumption": ("L/100 km", 4.5, 5.6, None),
            "fuel": (None, "diesel", "petrol", "petrol hybrid"),
        },
    ),
    "spain": (
        """\
        Marca,Año,Kilómetros,Combustible,Cambio,Potencia,Nº de plazas,Precio al contado
        SEAT,2018,89.000,Diésel,Manual,115 CV,5 plazas,13.490 €
        Toyota,2021,30.250,Híbrido,Automático,122 CV,5 plazas,22.900 €
        """,
        {
            "price": ("€", 13_490, 22_900),
            "mileage": ("km", 89_000, 30_250),
            "seats": (None, 5, 5),
            "transmission": (None, "manual", "automatic"),
        },
    ),
    "poland": (
        """\
        Marka pojazdu;Rok produkcji;Przebieg;Moc;Rodzaj paliwa;Skrzynia biegów;Cena;Waluta
        Škoda;2016;145 tys. km;150 KM;Benzyna+LPG;Manualna;45 900;PLN
        Opel;2012;210 000 KM;90 KM;Benzyna;Automatyczna;19 500;PLN
        BMW;2019;60 000 km;190 KM;Diesel;Automatyczna;25 000;EUR
        """,
        {
            "price": ("zł", 45_900, 19_500, None),
            "mileage": ("km", 145_000, 210_000, 60_000),
            "power": ("PS", 150, 90, 190),
            "fuel": (None, "petrol and LPG", "petrol", "diesel"),
        },
    ),
    "brazil": (
        """\
        Marca;Ano;Quilometragem;Combustível;Câmbio;Portas;Preço
        Fiat;2019/2020;45 mil km;Flex;Manual;4 portas;R$ 45.900,00
        Honda;2021/2021;12.300 km;Gasolina;Automático;4 portas;R$ 119.990
        """,
        {
            "price": ("R$", 45_900, 119_990),
            "year": (None, 2019, 2021),
            "mileage": ("km", 45_000, 12_300),
            "fuel": (None, "flex-fuel", "petrol"),
        },
    ),
    "india": (
        """\
        Name,Mileage,Kilometers_Driven,Fuel_Type,Power,Price (in Lakhs)
        Maruti Wagon R,26.6,"72,000",CNG,58.16 bhp @ 6200 rpm,1.75
        Hyundai Creta,19.67,"1,41,000",Diesel,126.2bhp@4000rpm,12.125
        Audi Q7,14.75,9000,Diesel,null bhp,1.1 Cr
        """,
        {
            "price": (None, 175_000, 1_212_500, 11_000_000),
            "mileage": ("km", 72_000, 141_000, 9000),
            "fuel_economy": (None, 26.6, 19.67, 14.75),
            "power": ("hp", 58.16, 126.2, None),
        },
    ),
    "pakistan": (
        """\
        title,price,mileage,engine type,transmission,engine capacity
        Toyota Corolla GLi 2017,PKR 32.5 lacs,"85,000 km",Petrol,Manual,1300 cc
        Honda Vezel 2016,Call for price,"60,000 km",Hybrid,Automatic,1500 cc
        Toyota Prado 2019,PKR 2.125 crore,"30,000 km",Diesel,Automatic,2800 cc
        Suzuki Mehran 2012,"Rs. 650,000/-","99,000 km",CNG,Manual,800 cc
        """,
        {
            "price": ("PKR", 3_250_000, None, 21_250_000, 650_000),
            "year": (None, 2017, 2016, 2019, 2012),
            "make": (None, "Toyota", "Honda", "Toyota", "Suzuki"),
        },
    ),
    "false friends": (
        """\
        Marque;Transmission;Boîte;Puissance fiscale;Engine type;Estado;Kilométrage
        Audi;4x4;Automatique;12 CV;V6;SP;9000
        Fiat;Traction avant;Manuelle;5 CV;Inline;RJ;500
        """,
        {
            "transmission": (None, "automatic", "manual"),
            "drive": (None, "four-wheel drive", "front-wheel drive"),
            "puissance_fiscale": ("CV", 12, 5),
            "engine_type": (None, "V6", "Inline"),
            "estado": (None, "SP", "RJ"),
        },
    ),
    "api": (
        json.dumps(
            {
                "total": 2,
                "results": [
                    {
                        "id": id_,
                        "price": {"amount": price, "currency": "EUR"},
                        "mileage": {"value": distance, "unitCode": unit},
                        "specs": {"fuel": "diesel", "seats": 5},
                    }
                    for id_, price, distance, unit in [(1, 9500, 12.125, "KMT"), (2, 800, 9, "KMT")]
                ],
            }
        ),
        {"price": ("€", 9500, 800), "mileage": ("km", 12.125, 9), "seats": (None, 5, 5)},
    ),
    "flats": (
        """\
        id;Rent (€/month);Area;Available from;Price ($000s);Postcode
        a;950;54,5 m²;15. März 2024;250;01067
        b;1.250;1.076,39 sq ft;1. Juli 2024;410,5;80331
        c;700;30 qm;1er août 2024;99;10115
        """,
        {
            "rent_month": (None, 950, 1250, 700),
            "area": ("m²", 54.5, pytest.approx(100, abs=0.01), 30),
            "available_from": (None, "2024-03-15", "2024-07-01", "2024-08-01"),
            "price": ("$", 250_000, 410_500, 99_000),
            "postcode": (None, "01067", "80331", "10115"),
        },
    ),
    "wine": (
        """\
        SKU,Product title,Volume,EAN,Price (incl. VAT)
        a,Hill Reserve,75 cl,4006381333931,"1,299.00"
        b,River White,1.5 L,4006381333948,8.5
        c,Old Vine,37.5 cl,4006381333955,#VALUE!
        """,
        {
            "volume": ("cl", 75, 150, 37.5),
            "price": (None, 1299, 8.5, None),
            "ean": (None, "4006381333931", "4006381333948", "4006381333955"),
        },
    ),
}


@pytest.mark.parametrize("site", LISTINGS)
def test_listings_are_read_with_their_units(build, site):
    items, expected = LISTINGS[site]
    project = build(items=items)
    attributes = snapshot_of(project).catalogue.attributes
    found = {
        name: (getattr(attributes[name], "unit", None), *values(project, name).values())
        for name in expected
        if name in attributes
    }
    assert found == expected


def test_placeholders_are_counted_together_and_listed_one_by_one(build):
    project = build(items="id,price,colour\na,POA,n/a\nb,5,red\nc,,-\n")
    assert problems(project) == {(None, "a placeholder, so unknown"): 3}
    listed = (project.path / "problems.csv").read_text().splitlines()[1:]
    assert [line.split(",")[1:4] for line in listed] == [
        ["2", "price", "POA"],
        ["2", "colour", "n/a"],
        ["4", "colour", "-"],
    ]


def test_not_available_is_no_placeholder(build):
    project = build(items="id,price,availability\na,5,Available\nb,5,Not available\n")
    assert [item.item_id for item in project.recommend(wish="price<=5")] == ["a"]


@pytest.mark.parametrize("prices", [(9000, 12_000), (9000, 10_500, 12_000, 15_000, 30_000)])
def test_an_absurd_figure_leaves_the_others_match_alone(build, prices):
    def match(name, figures):
        items = "id,price\n" + "".join(f"p{figure},{figure}\n" for figure in figures)
        return build(name, items=items).explain("p12000", wish="price<=10000")[0].explanation.match

    assert match("absurd", (*prices, 999_999_999)) == match("sound", prices) < 0.6


def test_columns_that_disagree_on_the_decimal_mark_settle_nothing(build):
    with pytest.raises(KgrecError, match=r"'1.250' in 'depth' could be"):
        build(items="id;lat;width;depth\na;48.13;2,5;1.250\nb;52.5;3,5;2.500\n")


@pytest.mark.parametrize(
    ("header", "cell", "wanted"),
    [
        ("Prix maxi", "12.500 €", "at most 12,500 €"),
        ("Preis bis", "9.000E+03", "at most 9,000 €"),
        ("price", "under 20k", "less than 20,000 €"),
        ("Max price ('000s)", "12.5", "at most 12,500 €"),
        ("Price (min)", "２０００", "at least 2,000 €"),
        ("max_km", "50000", "at most 50,000 km"),
        ("mileage_max_miles", "1000", "at most 1,609.344 km"),
    ],
)
def test_wishes_as_people_head_and_fill_them(build, header, cell, wanted):
    project = build(
        items="id,Price (€),Odometer (km),seats\na,5000,100,5\nb,7000,900,4\n",
        wishes=f"user;{header};Remarks\nu;{cell};rang on Monday\n",
    )
    (item,) = project.explain("a", user="u").to_dict()["items"]
    assert [match["wanted"] for match in item["explanation"]["attributes"]] == [wanted]
