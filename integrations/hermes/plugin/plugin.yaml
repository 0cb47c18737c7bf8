name: jev
description: A quiet second opinion, permission presets, and the jev_layer toolset.
kind: standalone
