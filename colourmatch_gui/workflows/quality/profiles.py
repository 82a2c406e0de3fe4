"""The profile in use, and the customers' profiles kept beside it."""

from dataclasses import replace

from colourmatch_gui.colorimetry.profile import INK, LIGHTS, PAINT, TEXTILE, Profile
from colourmatch_gui.library.records import Library, Settings


def profiles_on_offer(settings: Settings) -> list[Profile]:
    """A customer's profile takes the place of a usual one of the same name."""
    profiles = (TEXTILE, INK, PAINT, *settings.customers, settings.profile)
    return list({profile.name: profile for profile in profiles}.values())


def keep_profile(library: Library, profile: Profile, old_name: str = "") -> Library:
    """Under its name, unless it is one of the usual ones. It judges that customer's shades."""
    customers = {each.name: each for each in library.settings.customers}
    customers[old_name or profile.name] = profile
    kept = tuple(each for each in customers.values() if each not in (TEXTILE, INK, PAINT))
    return replace(library, settings=replace(library.settings, customers=kept))


def use_profile(library: Library, profile: Profile, old_name: str = "") -> Library:
    """Keeps it, and judges by it every shade whose customer has no profile."""
    library = keep_profile(library, profile, old_name)
    return replace(library, settings=replace(library.settings, profile=profile))


def delete_profile(library: Library, name: str) -> Library:
    settings = library.settings
    kept = tuple(each for each in settings.customers if each.name != name)
    profile = settings.work.usual_profile if settings.profile.name == name else settings.profile
    profile = next((each for each in kept if each.name == profile.name), profile)
    return replace(library, settings=replace(settings, profile=profile, customers=kept))


def lamps_of(settings: Settings) -> list[str]:
    """The imported lamps that any of its profiles uses."""
    used = (light for profile in profiles_on_offer(settings) for light in profile.lights)
    return list(dict.fromkeys(light for light in used if light not in LIGHTS))
