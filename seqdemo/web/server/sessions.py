"""Gradio's sessions, switched off."""

from copy import copy

import gradio as gr
from gradio.state_holder import SessionState, StateHolder


class NoSessions(StateHolder):
    """For each caller, Gradio would copy every component's settings, and keep their last input.

    The copy costs ten times as much as a sum, and the input may be somebody's document. Our
    components hold no state on the server, so every caller can get the same blank one.
    """

    def __init__(self, blocks: gr.Blocks) -> None:
        super().__init__()
        self.set_blocks(blocks)
        self.blank = SessionState(blocks)

    def __getitem__(self, session_id: str) -> SessionState:
        state = copy(self.blank)
        state.config_values = {}  # where inputs and outputs are noted
        return state
