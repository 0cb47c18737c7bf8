import { expect, test } from "vitest";
import { rankCatalogue } from "../../../src/lib/lexical/catalogue.ts";

const SKILLS = Object.entries({
  linear:
    "Work with Linear issues, projects and cycles. Use to create, update or search tickets in the Linear issue tracker.",
  github: "Interact with GitHub repositories, pull requests, issues and workflows using the gh CLI.",
  docker: "Build and run Docker images and containers, and write Dockerfiles and compose files.",
  pdf: "Read, merge, split and fill PDF documents.",
  "release-notes": "Draft release notes and a changelog from merged commits.",
  security: "Review code for security vulnerabilities such as injection and leaked secrets.",
  deploy: "Deploy the app to production.",
  notion: "Read and write pages in a Notion workspace.",
}).map(([name, description]) => ({ name, description }));

const hintFor = (request) => rankCatalogue(request, SKILLS).winner?.name;

test.for([
  "Do not use Docker or containers for this; just start the server directly.",
  "Please don’t deploy yet",
  "Fix the bug, but never deploy it",
  "Rules:\n- don't touch Docker",
  "Don't use Docker, GitHub or Linear",
  "run it without Docker",
  "build the image without Docker",
  "write plain text instead of a PDF",
  "plain text, not PDF",
  "No Docker, please",
  "no need to deploy",
  "we don't use Docker",
  "we aren't using Docker",
  "I don't want a PDF",
  "avoid Docker",
  "leave Docker alone",
  "도커 없이 실행해줘",
  "도커없이 돌려",
  "도커 이미지 없이 돌려",
  "도커나 깃허브 액션 없이",
  "도커 말고 그냥 실행해",
  "Docker 컨테이너 대신 직접 띄워줘",
  "도커나 컨테이너는 쓰지 말고 서버를 바로 시작해줘",
  "배포하지 마",
  "아직 배포는 하지 마세요",
  "배포하지마",
  "도커 안 쓰고 실행해줘",
  "도커를 사용하지 않고 실행",
  "PDF는 필요 없어",
  "PDF가 아니라 텍스트로",
  "we'll deploy later, for now fix the typo",
  "I already did the Docker part. Now rename foo to bar",
  "노션 얘기는 나중에 하고 일단 이 함수 고쳐줘",
  "배포는 내일. 오타만 고쳐",
  "도커는 이미 했어. 오타 고쳐줘",
])("ruled out: %j", (request) => {
  expect(hintFor(request)).toBeUndefined();
});

test.for([
  "Fix this issue: stacking two linear models gives the wrong matrix, though each linear model alone is right.",
  "stacking two linear models",
  "use a linear search",
  "add the notion of a user",
  "The Linear ticket says there is a typo",
  "I saw it on GitHub, what is this?",
  "선형 모델 두 개를 쌓아줘",
  "선형회귀 구현해줘",
  "리니어 티켓 보니까 오타가 있대",
  "깃허브에서 봤는데 이게 뭐야?",
  "a tester said on GitHub that the button is dead",
  "깃허브에서 동료가 그러던데 버튼이 안 눌린대",
  "노션으로 받은 건데 이거 설명해줘",
  "replace the linear scan",
])("in passing: %j", (request) => {
  expect(hintFor(request)).toBeUndefined();
});

test.for([
  ["Docker doesn't start", "docker"],
  ["docker crashes", "docker"],
  ["restart the docker daemon", "docker"],
  ["prune docker volumes", "docker"],
  ["add a docker healthcheck", "docker"],
  ["I already did that, deploy it", "deploy"],
  ["배포는 내일 아침에 해줘", "deploy"],
  ["배포는 다 했는데 안 떠", "deploy"],
  ["the Docker containers don't start", "docker"],
  ["Docker is not running", "docker"],
  ["why does Docker not start?", "docker"],
  ["I can't deploy", "deploy"],
  ["don't forget to deploy", "deploy"],
  ["I don't know how to deploy", "deploy"],
  ["Not able to deploy", "deploy"],
  ["never seen this Docker error", "docker"],
  ["avoid injection vulnerabilities", "security"],
  ["PDF 빠짐없이 합쳐줘", "pdf"],
  ["도커 빌드 캐시 없이 해줘", "docker"],
  ["도커뿐만 아니라 컨테이너도", "docker"],
  ["no PDF is written", "pdf"],
  ["deploy without Docker", "deploy"],
  ["without Docker, deploy it", "deploy"],
  ["don't use Docker, just deploy it", "deploy"],
  ["use Linear instead of GitHub", "linear"],
  ["merge the PDFs, but not the first PDF", "pdf"],
  ["create a linear issue", "linear"],
  ["put it in linear", "linear"],
  ["open the Linear roadmap", "linear"],
  ["도커가 안 떠", "docker"],
  ["도커가 시작되지 않아", "docker"],
  ["배포 잊지 마", "deploy"],
  ["배포하는 거 잊지 말고", "deploy"],
  ["도커 없이 배포해줘", "deploy"],
  ["배포는 도커 없이 해줘", "deploy"],
  ["배포하되 도커는 쓰지 마", "deploy"],
  ["깃허브 말고 리니어에 이슈 만들어줘", "linear"],
  ["리니어 로드맵 열어줘", "linear"],
])("still asks: %j", ([request, skill]) => {
  expect(hintFor(request)).toBe(skill);
});
