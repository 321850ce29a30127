"""Every recording of the real controllers: those in this folder, and those that ship for the demo."""

from pathlib import Path

from webhook.sandbox.recordings import FOLDER, Recordings
from webhook.sandbox.recordings import NAMESPACE as NAMESPACE
from webhook.sandbox.recordings import TIME as TIME

_ALL = Recordings(Path(__file__).parent, FOLDER)

path = _ALL.path
read_states = _ALL.read_states
recording = _ALL.recording
recorded = _ALL.recorded
recorded_incident = _ALL.recorded_incident
replay = _ALL.replay
