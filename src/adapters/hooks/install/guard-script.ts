import type { ProgramName } from "../dialect.ts";

const word = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** It looks wherever `hasRules` does, so that a project with no rules pays for a shell and not for Node. */
export function guardScript(program: ProgramName, runtime: string, guard: string): string {
  return `# Written by \`jev init\`. Where there is a preset or a ban, it checks the call on stdin, or else denies it.
check() {
  ${word(runtime)} ${word(guard)} ${program} && exit 0
  echo "[jev] Not run. Jev could not check this call against the user's rules. Ask the user to run: jev doctor" >&2
  exit 2
}
[ -n "$JEV_ACPM_PARENT" ] && check
held="$HOME/.omo/jev-plugin-held.json"
[ -e "$held" ] && grep -q '"root"' "$held" && check
cd -P ${program === "claude" ? `"\${CLAUDE_PROJECT_DIR:-.}"` : "."} || check
folder=$PWD
while :; do
  for file in "$folder/.contexty/permissions.json" "$folder/.contexty/bans.json"; do
    { [ -e "$file" ] || [ -L "$file" ]; } && check
  done
  [ -n "$folder" ] || exec cat >/dev/null
  folder=\${folder%/*}
done
`;
}
