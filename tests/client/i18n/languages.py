from contextlib import contextmanager

from mensh_client.i18n.language import speak, spoken


@contextmanager
def speaking(language):
    before = spoken()
    speak(language)
    try:
        yield
    finally:
        speak(before)
