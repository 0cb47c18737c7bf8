import { expect, test } from "vitest";
import { place } from "./place.ts";

const tool = (name: string, description: string) => ({ id: name, name, description, risk: "low" });
const SNAKE = [
  tool("read_file", "Read a file from disk"),
  tool("write_file", "Write a file, which you must read first"),
  tool("list_directory", "List the files in a directory"),
  tool("run_tests", "Run the project's tests"),
  tool("shell", "Run a command"),
];
const SHORT = [tool("Read", "Reads a file from the local filesystem"), tool("Edit", "Replaces text in a file")];
const CODE = tool("repo_search", "Search repository files and symbols");
const SEARCHES = [...SNAKE, CODE, tool("web_search", "Search the web")];
const except = (name: string) => SNAKE.filter(({ id }) => id !== name);

test.each([
  ["read a file", SNAKE, "read_file"],
  ["Please read the config file", SNAKE, "read_file"],
  ["read src/main.ts", SNAKE, "read_file"],
  ["write a file", SNAKE, "write_file"],
  ["list files", SNAKE, "list_directory"],
  ["run the tests", SNAKE, "run_tests"],
  ["run a command", SNAKE, "shell"],
  ["read a file", SHORT, "Read"],
  ["edit the file", SHORT, "Edit"],
  ["read a file", [tool("readFile", "")], "readFile"],
  ["Find where the routing decision is implemented in this repository", [CODE], "repo_search"],
  ["locate the symbol that parses dates", SEARCHES, "repo_search"],
  ["find this year's VAT rates on the web", SEARCHES, "web_search"],
  ["find a flight to Lisbon", [CODE], null],
  ["find rounding advice on the web or in this repository", SEARCHES, null],
  ["find the oldest file", SNAKE, null],
  ["Publish the routing decision of this repository", [CODE], null],
  ["read a file", except("read_file"), null],
  ["delete a file", SNAKE, null],
  ["do not read a file", SNAKE, null],
  ["run", SNAKE, null],
  ["파일 읽어줘", SNAKE, "read_file"],
  ["src/main.ts를 읽어 주세요", SNAKE, "read_file"],
  ["테스트 돌려", SNAKE, "run_tests"],
  ["명령어 실행", SNAKE, "shell"],
  ["파일 목록 보여줘", SNAKE, "list_directory"],
  ["파일을 수정해줘", SHORT, "Edit"],
  ["올해 부가세율을 웹에서 찾아줘", SEARCHES, "web_search"],
  ["날짜를 파싱하는 심볼 찾아줘", SEARCHES, "repo_search"],
  ["파일 지워줘", SNAKE, null],
  ["파일 읽지 마", SNAKE, null],
  ["실행해", SNAKE, null],
  ["분위기 읽어", SNAKE, null],
  ["read the room", SNAKE, null],
  ["read a file", [tool("read_file", "Read a file"), tool("file_read", "Read a file")], null],
])("demo on %j (%#)", async (intent, capabilities, expected) => {
  const { status, selected, probabilities } = await (await place().open()).route({ intent, capabilities });
  expect(status === "selected" ? selected : null).toBe(expected);
  if (expected) expect(probabilities[expected]).toBe(Math.max(...Object.values<number>(probabilities)));
});

const button = (name: string) => ({ id: name, name, role: "button" });
const BOTH_WAYS = { scroll: { up: true, down: true } };

test.each([
  ["scroll down", BOTH_WAYS, "browser:scroll:down"],
  ["scroll up", BOTH_WAYS, "browser:scroll:up"],
  ["scroll down", { scroll: { up: true, down: false } }, undefined],
  ["아래로 스크롤해줘", BOTH_WAYS, "browser:scroll:down"],
  ["아래로 스크롤해줘", { scroll: { up: true, down: false } }, undefined],
  ["click next", { targets: ["Previous", "Next", "Next steps"].map(button) }, "browser:click:Next"],
  ["click next", { targets: [{ id: "n", name: "Next", href: "/2" }] }, "browser:navigate:https%3A%2F%2Fa.test%2F2:n"],
  ["click OK", { targets: ["Cancel", "OK"].map(button) }, "browser:click:OK"],
  ["click OK", { targets: [button("Cancel")] }, undefined],
  ["sign out", { targets: [button("Sign in")] }, undefined],
])("demo on a page: %j (%#)", async (goal, page, expected) => {
  const { call } = await place().open();
  const step = await call("jev_browser_step", {
    goal,
    observation: { url: "https://a.test/", ...page },
    enabled: true,
  });
  expect(step.browser_action?.id).toBe(expected);
});
