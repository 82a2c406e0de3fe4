"""CxF3 (ISO 17972): objects whose spectra refer to a specification of how they were measured."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Account
from colourmatch_gui.formats.curves import Curve
from colourmatch_gui.formats.labels import Label, Quantity, backing_in, combined, conditions_in
from colourmatch_gui.formats.limits import check_curves
from colourmatch_gui.formats.markup import parse_xml
from colourmatch_gui.formats.sections import numbers_in, stepped
from colourmatch_gui.formats.sheets.cells import dates, number, quoted
from colourmatch_gui.formats.tables.colours import COLOUR_KINDS, Colour, hex_colour
from colourmatch_gui.spectra.reading import MeasuringConditions, Reading

_SPECTRA = {
    "ReflectanceSpectrum": Quantity.REFLECTANCE,
    "TransmittanceSpectrum": Quantity.TRANSMITTANCE,
    "EmissiveSpectrum": Quantity.LIGHT,
}
_KINDS_OF_CUSTOM = {f"Spectrum_{tag.removesuffix('Spectrum')}": it for tag, it in _SPECTRA.items()}
_COLOURS = {"ColorCIELab": "lab", "ColorCIELCh": "lch", "ColorCIEXYZ": "xyz"}


def is_xml(text: str) -> bool:
    return text[:1000].lstrip().startswith(("<?xml", "<!")) or "CxF" in text[:200].partition("<")[2]


def cxf_entries(text: str, account: Account) -> Iterator[Curve | Colour]:
    check_curves(text.count("ReflectanceSpectrum>") - text.count("<ReflectanceSpectrum>"))
    cxf = _Cxf(parse_xml(text))
    for count, sample in cxf.objects():
        place = f"object {count}"
        spectra = [it for it in sample.iter() if it.tag in _SPECTRA or it.tag == "CustomSpectrum"]
        for spectrum in spectra:
            with account.record():
                yield cxf.curve(sample, spectrum, place)
        if not spectra:
            with account.record():
                if colour := cxf.colour(sample, place):
                    yield colour
                else:
                    item = f"{place} {quoted(sample.get('Name', ''))}"
                    account.unused(item, "no spectrum, Lab, LCh, XYZ or sRGB")


class _Cxf:
    def __init__(self, root: Element) -> None:
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        if root.tag != "CxF" or root.find("Resources") is None:
            raise UserError("is XML, but not CxF3; export it again as CxF3 or as a table")
        self._objects = root.findall("Resources/Object") + root.findall("Resources/*/Object")
        check_curves(len(self._objects))
        self._by_id = {each.get("Id", ""): each for each in self._objects}
        self._specifications = {
            each.get("Id", ""): each for each in root.iter("ColorSpecification")
        }
        self._conditions = {key: _conditions(each) for key, each in self._specifications.items()}
        # CxF/X-4 says apart from the objects which tint of a spot ink each is, and over what.
        self._tints = {
            (tint.get("ObjectRef"), tint.get("ReflectanceSpectrumNameRef")): (ink, group, tint)
            for ink in root.findall("CustomResources/SpotInkCharacterisation")
            for group in ink.findall("MeasurementSet")
            for tint in group.findall("Measurement")
        }

    def objects(self) -> list[tuple[int, Element]]:
        """Numbered. A batch finds its standard by name, so among namesakes it must follow it."""
        numbered = list(enumerate(self._objects, 1))
        standards = {self._standard_of(each) for each in self._objects}
        names = Counter(each.get("Name") for each in self._objects)
        if all(each is None or names[each.get("Name")] == 1 for each in standards):
            return numbered
        places: dict[Element | None, int] = {each: count for count, each in numbered}

        def order(each: tuple[int, Element]) -> tuple[int, bool]:
            standard = self._standard_of(each[1])
            return places.get(standard, each[0]), standard is not None

        return sorted(numbered, key=order)

    def _standard_of(self, sample: Element) -> Element | None:
        linked = sample.find("ColorDifferenceValues/*[@StandardRef]")
        standard = None if linked is None else self._by_id.get(linked.get("StandardRef", ""))
        return None if standard is sample else standard

    def _specification(self, value: Element) -> Element:
        return self._specifications.get(value.get("ColorSpecification", ""), Element(""))

    def curve(self, sample: Element, spectrum: Element, place: str) -> Curve:
        specification, whose = self._specification(spectrum), quoted(sample.get("Name", ""))
        if spectrum.tag in _SPECTRA:
            axis = next(specification.iter("WavelengthRange"), spectrum).attrib | spectrum.attrib
            start, step = number(axis.get("StartWL", "")), number(axis.get("Increment", ""))
            values = numbers_in((spectrum.text or "").split(), place)
            wavelengths = stepped(start, step, len(values), f"{place}: {whose}")
            quantity = _SPECTRA[spectrum.tag]
        else:
            if not (points := spectrum.findall("SpectralPoint")):
                raise UserError(f"{place}: {whose} has no reflectance values")
            wavelengths = numbers_in([each.get("WL", "") for each in points], place)
            values = numbers_in([each.text or "" for each in points], place)
            kind = specification.findtext("MeasurementSpec/MeasurementType", "").strip()
            quantity = _KINDS_OF_CUSTOM.get(kind, Quantity.REFLECTANCE)
        reading = self._reading(sample, spectrum, wavelengths, values)
        return Curve(
            self._as_tint(reading, sample, spectrum),
            Label(quantity, "fraction"),
            place,
            is_standard=sample.get("ObjectType") in ("Standard", "Target") and not reading.standard,
        )

    def _as_tint(self, reading: Reading, sample: Element, spectrum: Element) -> Reading:
        key, name = sample.get("Id"), spectrum.get("Name")
        keys = ((key, name), (key, None), (None, name))
        for ink, group, tint in (self._tints[each] for each in keys if each in self._tints):
            return reading._replace(
                name=f"{ink.get('SpotInkName', '')} {tint.get('TintLevel', '')}%".strip(),
                backing="black" if "black" in group.get("Background", "").lower() else "white",
                substrate=ink.get("SubstrateName", ""),
            )
        return reading

    def _reading(
        self, sample: Element, spectrum: Element, wavelengths: Floats, values: Floats
    ) -> Reading:
        specification, standard = self._specification(spectrum), self._standard_of(sample)
        tags = {tag.get("Name"): tag.get("Value", "") for tag in sample.iter("Tag")}
        specified = self._conditions.get(specification.get("Id", ""), MeasuringConditions())
        tagged = MeasuringConditions(*(tags.get(key, "") for key in MeasuringConditions._fields))
        # Our own tags say it all, and the name that CxF gives M2 would add "UV Exc" to them.
        ours = sample.find("TagCollection[@Name='ColourMatch']") is not None and any(tagged)
        when = spectrum.get("MeasureDate") or sample.findtext("CreationDate", "").strip()
        return Reading(
            sample.get("Name", ""),
            wavelengths,
            values,
            tagged if ours else combined(tagged, specified),
            backing_in(specification.findtext("MeasurementSpec/Backing", "")),
            tags.get("standard", "") if standard is None else standard.get("Name", ""),
            None if "undated" in tags else dates([when])[0],
            tags.get("substrate", ""),
            tags.get("status") == "approved",
        )

    def colour(self, sample: Element, place: str) -> Colour | None:
        """The first of its colours whose light is known."""
        name, faults = sample.get("Name", ""), Account()
        for tag, kind in _COLOURS.items():
            for stated in sample.findall(f"ColorValues/{tag}"):
                viewing = self._specification(stated)
                terms = viewing.findtext(".//Illuminant", ""), viewing.findtext(".//Observer", "")
                with faults.record():
                    values = numbers_in([stated.findtext(it, "") for it in kind.upper()], place)
                    return COLOUR_KINDS[kind](name, values, *terms, place)
        faults.refuse_faults()
        for stated in sample.findall("ColorValues/ColorSRGB"):
            parts = [stated.findtext(it, "") for it in "RGB"]
            *rgb, most = numbers_in([*parts, stated.findtext("MaxRange", "255")], place).clip(0)
            code = "".join(f"{round(255 * min(each / max(most, 1), 1)):02x}" for each in rgb)
            return hex_colour(name, code, place)
        return None


def _conditions(specification: Element) -> MeasuringConditions:
    def stated(tag: str) -> str:
        return " ".join("".join(each.itertext()).strip() for each in specification.iter(tag))

    angles = [number(stated(f"{side}Angle")) for side in ("Illumination", "Measurement")]
    words = (
        f"mode {stated('DeviceIllumination')}; {stated('SphereGeometry')}; "
        f"aperture {stated('Aperture')}; {stated('DeviceFilter')}; {angles[0]:g}/{angles[1]:g}; "
        f"mode {specification.get('Id')}"  # i1Profiler's is "M2_Measurement_spec"
    )
    return conditions_in(words)
