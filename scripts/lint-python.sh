#!/usr/bin/env bash
# `npm run lint:python`: Ruff on all Python, and mypy on the Hermes plugin, from a scratch environment.
set -euo pipefail
cd "$(dirname "$0")/.."

venv=$(mktemp -d)
trap 'rm -rf "$venv"' EXIT
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0

config=integrations/hermes/pyproject.toml
"$venv/bin/ruff" check --no-cache --config "$config" .
"$venv/bin/ruff" format --no-cache --config "$config" --check .
"$venv/bin/mypy" --strict --cache-dir "$venv/cache" --config-file "$config" integrations/hermes/plugin
