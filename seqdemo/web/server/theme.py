"""Colours and fonts for Gradio's own components. Fonts are the system's: web fonts call out."""

import gradio as gr

# page.css defines each var(--…) for light and for dark.
_COLOURS = {
    "body_background_fill": "var(--paper)",
    "body_text_color": "var(--ink)",
    "body_text_color_subdued": "var(--faint)",
    "background_fill_primary": "var(--card)",
    "background_fill_secondary": "var(--well)",
    "block_background_fill": "transparent",
    "block_title_text_color": "var(--faint)",
    "block_label_background_fill": "var(--card)",
    "block_label_text_color": "var(--faint)",
    "border_color_primary": "var(--line)",
    "input_background_fill": "var(--well)",
    "input_border_color": "var(--line)",
    "input_border_color_focus": "var(--accent)",
    "input_placeholder_color": "var(--faint)",
    "slider_color": "var(--accent)",
    "button_primary_background_fill": "var(--accent)",
    "button_primary_background_fill_hover": "var(--ink)",
    "button_primary_text_color": "var(--card)",
    "button_primary_text_color_hover": "var(--card)",
    "button_secondary_background_fill": "var(--well)",
    "button_secondary_background_fill_hover": "var(--line)",
    "button_secondary_text_color": "var(--ink)",
    "checkbox_label_background_fill": "var(--well)",
    "checkbox_label_background_fill_hover": "var(--line)",
    "checkbox_label_background_fill_selected": "var(--accent-soft)",
}

THEME = gr.themes.Base(
    primary_hue="teal",
    secondary_hue="teal",
    neutral_hue="stone",
    font=["system-ui", "Segoe UI", "Noto Sans", "sans-serif"],
    font_mono=["ui-monospace", "Menlo", "Consolas", "DejaVu Sans Mono", "monospace"],
).set(
    **_COLOURS,
    **{f"{name}_dark": value for name, value in _COLOURS.items()},
    color_accent="var(--accent)",
    block_border_width="0px",
    block_padding="0px",
    input_border_width="1px",
    input_radius="8px",
    button_large_radius="8px",
    button_large_text_size="15px",
    button_large_padding="9px 16px",
    checkbox_label_padding="4px 10px",
    checkbox_label_text_size="13px",
    layout_gap="14px",
)
