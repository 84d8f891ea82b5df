"""Helpers that write small notebooks."""

import base64
import io
import json

from PIL import Image


def create_code_cell(source, *outputs, **metadata):
    fields = {"outputs": list(outputs), "execution_count": None, "metadata": metadata}
    return {"cell_type": "code", "source": source, **fields}


def create_text_cell(source, attachments=None, **metadata):
    fields = {"attachments": attachments} if attachments else {}
    return {"cell_type": "markdown", "source": source, "metadata": metadata, **fields}


def create_display(data, **metadata):
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def create_stream(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def create_notebook(*cells, language="python"):
    metadata = {"kernelspec": {"name": language, "display_name": language, "language": language}}
    document = {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}
    return json.dumps(document, indent=1).encode()


def encode_image(width, height, image_format="PNG", color="red"):
    Image.new("RGB", (width, height), color).save(buffer := io.BytesIO(), image_format)
    return base64.b64encode(buffer.getvalue()).decode()
