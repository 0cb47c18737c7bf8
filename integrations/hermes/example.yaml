mcp_servers:
  jev:
    command: jev
    args:
      - mcp
