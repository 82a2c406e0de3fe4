"""QTX, CGATS, CxF3 and MIF, with the quirks that real ones have."""

import re
from datetime import datetime

import numpy as np
import pytest

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.options import Ambiguous, ReadOptions
from colourmatch_gui.formats.read import read_colours
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import MeasuringConditions
from tests.formats.samples import CURVES, NM, cells, read_pasted

PERCENT = cells(CURVES[0], 100)
QTX = f"""Sent on Monday
[STANDARD_DATA]
STD_NAME=Navy = 7
STD_DATETIME=86400,
STD_REFLPOINTS=31,
STD_REFLINTERVAL=10,
STD_REFLLOW=400,
STD_VIEWING=%R SAV SCE UV 400
STD_R={",".join(PERCENT[:9])},
{",".join(PERCENT[9:])},
[BATCH_DATA 0]
BAT_NAME=dip 1
BAT_REFLPOINTS=16
BAT_REFLINTERVAL=20
BAT_REFLLOW=400
BAT_R= {", ".join(["0.8"] * 16)}
"""
MIF = f"""[FILE INFO]
[STANDARD]
NAME=Gold
[MEASUREMENT]
ANGL=In {" ".join(PERCENT)}
ANGL=Ex {" ".join(PERCENT)}
[SAMPLE]
NAME=Lot 4
[MEASUREMENT]
ANGL=45 {" ".join(PERCENT)}
"""
CXF = f"""<CxF xmlns="http://colorexchangeformat.com/CxF3-core"><Resources><ObjectCollection>
<Object Name="Sky"><ColorValues>
<ColorCIELab ColorSpecification="a"><L>50</L><A>-3</A><B>-20</B></ColorCIELab>
<ReflectanceSpectrum ColorSpecification="a">{" ".join(cells(CURVES[0]))}</ReflectanceSpectrum>
<ReflectanceSpectrum ColorSpecification="b" StartWL="400">{"0.5 " * 16}</ReflectanceSpectrum>
</ColorValues></Object></ObjectCollection><ColorSpecificationCollection>
<ColorSpecification Id="a">
<TristimulusSpec><Illuminant>D50</Illuminant><Observer>2_Degree</Observer></TristimulusSpec>
<MeasurementSpec><WavelengthRange StartWL="380" Increment="10"/>
<Device><DeviceIllumination>M1_Daylight</DeviceIllumination></Device></MeasurementSpec>
</ColorSpecification><ColorSpecification Id="b"><MeasurementSpec>
<GeometryChoice><SphereGeometry>Specular_Excluded</SphereGeometry></GeometryChoice>
<WavelengthRange StartWL="380" Increment="20"/></MeasurementSpec></ColorSpecification>
</ColorSpecificationCollection></Resources></CxF>"""


def cgats(fields, values, keywords="", name='"Dark skin"', separator=" ", padding=""):
    lines = [
        "Anything",
        keywords,
        "BEGIN_DATA_FORMAT",
        separator.join(["SAMPLE_ID", "SAMPLE_NAME", "CMYK_C", *fields]),
        "END_DATA_FORMAT",
        "NUMBER_OF_SETS 1",
        "BEGIN_DATA",
        separator.join(["1", name, "100", *values]),
        "END_DATA",
    ]
    return "".join(f"{line}{padding}\n" for line in lines)


SPEC = [f"SPEC_{nm}" for nm in NM]


def test_qtx():
    standard, batch = read_pasted(QTX)
    assert (standard.name, standard.standard, batch.standard) == ("Navy = 7", "", "Navy = 7")
    assert standard.conditions == MeasuringConditions("SCE", "UV 400", "SAV")
    assert standard.measured_at == datetime(1970, 1, 2)
    np.testing.assert_allclose(on_bands([standard, batch]), [CURVES[0], np.full(31, 0.008)])


def test_qtx_from_other_programs():
    source = QTX.replace("dip 1", "dip # 1,").replace("BAT_REFLLOW=400", "BAT_REFLFLOW=400 # nm")
    typed = "[STANDARD_DATA]\nSTD_NAME=Typed in\nSTD_R=\nSTD_X=12.3,\nSTD_Y=12,\nSTD_Z=9,\n"
    assert [each.name for each in read_pasted(source + typed)] == ["Navy = 7", "dip # 1"]


def test_cgats_keywords_and_names_like_comments():
    keywords = 'SAMPLE_BACKING "Black"\nMEAS_CONDITIONS "M2"\nCREATED "2013-11-21"'
    source = cgats(SPEC, PERCENT, keywords, "A1").replace("\n1 A1", "\n#1 A1")
    (reading,) = read_pasted(source)
    assert (reading.name, reading.backing, str(reading.conditions)) == ("A1", "black", "M2")
    assert reading.measured_at == datetime(2013, 11, 21)


def test_mif():
    readings = read_pasted(MIF)
    assert [(each.name, each.standard, str(each.conditions)) for each in readings] == [
        ("Gold", "", "SCI, d/8"),
        ("Gold", "", "SCE, d/8"),
        ("Lot 4", "Gold", "45/0"),
    ]
    np.testing.assert_allclose(on_bands(readings), CURVES[[0, 0, 0]])


def test_cxf_takes_each_axis_from_its_specification():
    first, second = read_pasted(CXF)
    assert (first.wavelengths[-1], second.wavelengths[-1]) == (680, 700)
    assert (str(first.conditions), str(second.conditions)) == ("M1", "SCE")
    (colour,) = read_colours(re.sub("<Refl.*", "", CXF))
    assert (colour.lab.tolist(), colour.light, colour.observer) == ([50, -3, -20], "D50", 2)


@pytest.mark.parametrize(
    "source",
    [
        *(
            cgats([field + nm for nm in NM], cells(CURVES[0]))
            for field in ("SPECTRAL_NM", "SPECTRAL_NM_", "SPECTRAL_", "nm")
        ),
        cgats(SPEC, PERCENT),
        cgats(SPEC, cells(CURVES[0]), "SPECTRAL_NORM 1.0"),
        cgats(SPEC, PERCENT, name="Dark skin", separator="\t", padding="\t\t"),
        cgats([*SPEC[:9], "\n", *SPEC[9:]], [*PERCENT[:9], "\n", *PERCENT[9:]]),
        cgats(
            ["SPECTRAL_NM", "SPECTRAL_PCT"] * 31,
            [cell.replace(".", ",") for pair in zip(NM, PERCENT, strict=True) for cell in pair],
        ),
    ],
    ids=range(9),
)
def test_cgats(source):
    (reading,) = read_pasted(source)
    assert reading.name == "Dark skin"
    np.testing.assert_allclose(reading.reflectance, CURVES[0])


def test_an_option_does_not_overrule_a_stated_unit():
    assert read_pasted(CXF, ReadOptions("percent"))[1].reflectance[0] == 0.5
    assert read_pasted(QTX, ReadOptions("fraction"))[1].reflectance[0] == 0.008


def test_transmittance_is_asked_about():
    with pytest.raises(Ambiguous):
        read_pasted(CXF.replace("ReflectanceSpectrum", "TransmittanceSpectrum"))


DAMAGED = {
    "has 31 values, but promises 35": QTX.replace("POINTS=31", "POINTS=35"),
    "line 16: a second curve": QTX.replace("[BATCH_DATA 0]", ""),
    "first wavelength": QTX.replace("STD_REFLLOW", "STD_OTHER"),
    "has 30 values": MIF.replace(f"In {PERCENT[0]}", "In"),
    "cut short": cgats(SPEC, PERCENT)[:-30],
    "line 8: has 33 values": cgats(SPEC, PERCENT[1:]),
    "promises 2 samples": cgats(SPEC, PERCENT).replace("SETS 1", "SETS 2"),
    "lamp": cgats(SPEC, PERCENT, 'MEAS_TYPE "EMISSION"'),
    "lamp or illuminant": cgats(SPEC, PERCENT, "CCSS"),
    "spectrum of a lamp": cgats(SPEC, PERCENT, 'SPECT\nDESCRIPTOR "Booth with a foam reflector"'),
    "either a lamp": cgats(SPEC, PERCENT, 'SPECT\nDESCRIPTOR "Spectral power/reflectance"'),
    "transmittance": cgats(SPEC, PERCENT, 'QUANTITY "TRANSMITTANCE"'),
    "XML is damaged": CXF[:-20],
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_damage_is_named(cause):
    with pytest.raises(UserError, match=cause):
        read_pasted(DAMAGED[cause])
