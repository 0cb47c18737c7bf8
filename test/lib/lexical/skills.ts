/** A catalogue like a working programmer's, written for these tests. */
export const SKILLS = Object.entries({
  pdf: "Extract text and tables from PDF files, fill in forms, and merge or split documents. Use when the user mentions a PDF.",
  xlsx: "Create, edit and analyse Excel spreadsheets with formulas, formatting and charts.",
  "git-master": "Use for git operations: atomic commits, rebase, squash, and history search with blame or bisect.",
  "code-review": "Review a pull request or the current changes for bugs, missing tests and unclear code.",
  playwright: "Browser automation: open pages, click, fill in forms, take screenshots and test web apps end to end.",
  "frontend-design":
    "Design polished user interfaces. Use when asked to build a landing page, a dashboard or a React component with Tailwind styling.",
  "docker-deploy": "Write Dockerfiles and compose files, build container images and deploy them to a server.",
  "database-migrations":
    "Plan and write Postgres schema migrations: add a column or an index, backfill data, roll back safely.",
  "release-notes": "Write the changelog and release notes for a new version from merged pull requests.",
  "test-driven-development":
    "Use when implementing a feature: write a failing test first, make it pass, then refactor.",
  "log-parser": "Parse nginx access logs and report slow endpoints, error rates and traffic spikes.",
  "skill-creator":
    "Guide for creating a new skill or updating an existing one. Use when users want to extend the agent.",
  "security-audit":
    "Find vulnerabilities such as SQL injection, XSS and leaked secrets. Do not use for style, naming or formatting.",
  "api-docs": "Generate OpenAPI documentation for HTTP endpoints, with request and response types.",
  "slack-notify": "Send a message to a Slack channel when a job finishes.",
  "회의록-정리": "회의 녹취록을 요약하고 결정 사항과 할 일을 정리합니다.",
  发票识别: "从发票图片中提取金额、日期和税号。",
  議事録: "会議の録音から議事録を作成し、決定事項をまとめます。",
}).map(([name, description]) => ({ name, description }));
