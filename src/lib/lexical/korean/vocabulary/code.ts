/** What code is made of, what it does, and what is done to it. */
export const CODE = `
코드/소스 코드: code; 소스: source; 코드베이스: codebase; 코딩: coding; 프로그램: program; 프로그래밍: programming; 개발: development
함수/펑션: function; 메서드/메소드: method; 클래스: class; 객체/오브젝트: object; 인스턴스: instance; 변수: variable; 상수: constant
인자/인수/아규먼트: argument, parameter; 매개 변수/파라미터/패러미터/파라메터: parameter; 반환/리턴: return; 호출: call, invoke; 값: value
파일: file; 폴더: folder, directory; 디렉터리/디렉토리: directory; 경로/패스: path, route; 이름: name; 모듈: module; 패키지: package
리팩토링/리팩터링/리펙토링/리펙터링/리팩터: refactor; 배포/디플로이: deploy, release, publish; 병합/머지: merge; 테스트/테스팅: test
수정: fix, edit, modify; 추가: add; 삭제: delete, remove; 변경: change; 확인: check, verify; 실행: run, execute; 작성: write, create
생성: create, generate; 설명: explain, description; 오류/에러: error; 버그: bug; 실패: fail; 작업: task, job, work; 처리: handle, process
검색/서치: search, find; 풀 리퀘스트/풀리퀘: pull request, pr; 할 일/투두: todo, task; 요청/리퀘스트: request; 응답/리스폰스: response
타입/자료형: type; 유형/종류: type, kind, category; 인터페이스: interface; 구조체: struct; 열거형/이넘: enum; 제네릭: generic; 트레이트/트레잇: trait
속성/프로퍼티/어트리뷰트: property, attribute; 필드: field; 멤버: member; 생성자: constructor; 소멸자: destructor; 접근자: accessor, getter
문자열/스트링: string; 문자/글자: character, text; 숫자: number, numeric; 정수: integer, int; 실수: float, mistake; 소수점: decimal; 부동 소수점: float
불리언/불린: boolean; 널: null; 바이트: byte; 비트: bit; 이진/바이너리: binary; 진수: hex, radix; 배열/어레이: array; 목록/리스트: list; 튜플: tuple
맵: map; 딕셔너리: dictionary, dict; 집합/세트/셋: set; 큐/대기열: queue; 스택: stack; 힙: heap; 트리: tree; 노드: node; 버퍼: buffer; 컬렉션/콜렉션: collection
키: key; 요소/원소/엘리먼트: element; 항목/아이템/엔트리: item, entry; 포인터: pointer; 참조/레퍼런스: reference; 주소: address, url; 식별자: identifier, id
아이디: id; 기본/디폴트: default, base, basic; 기본값: default; 옵션: option; 선택적/옵셔널: optional; 필수: required; 플래그: flag; 모드: mode
반복문/루프: loop; 반복: repeat, loop, iterate, recurring; 순회: iterate, traverse, walk; 반복자/이터레이터: iterator; 제너레이터/생성기: generator
재귀: recursive; 조건/조건문: condition; 분기: branch, quarter; 표현식: expression; 연산: operation, compute; 연산자: operator; 구문: syntax, statement
문법: syntax, grammar; 리터럴: literal; 정규식/정규 표현식: regex, regular expression; 패턴: pattern; 매칭/매치/일치: match; 와일드카드: wildcard
선언: declare; 정의: define, definition; 구현/구현체: implement; 초기화: initialize, init, reset; 할당: allocate, assign; 대입: assign; 해제: release, free, unset
상속: inherit, extend; 추상: abstract; 다형성: polymorphism; 캡슐화: encapsulate; 재정의/오버라이드/오버라이딩: override; 오버로드/오버로딩: overload
데코레이터: decorator; 어노테이션/애너테이션/애노테이션: annotation; 매크로: macro; 파생: derive; 리플렉션: reflection; 클로저: closure; 람다: lambda
콜백: callback; 핸들러/처리기: handler; 핸들링: handle; 리스너: listener; 이벤트: event; 훅/후크: hook; 시그널/신호: signal; 트리거: trigger; 디스패치: dispatch
비동기: async, asynchronous; 동기: sync, synchronous; 동기화/싱크: sync, synchronize; 동시/동시성: concurrent; 병렬: parallel; 스레드/쓰레드: thread
프로세스: process; 코루틴: coroutine; 고루틴: goroutine; 프로미스: promise; 락/잠금: lock; 뮤텍스: mutex; 교착/교착 상태/데드락: deadlock
경쟁 상태/경쟁 조건/레이스 컨디션: race condition; 원자적/아토믹: atomic; 워커/작업자: worker; 풀: pool; 백그라운드: background; 대기: wait, pending
예외/익셉션: exception; 경고/워닝: warning; 패닉: panic; 크래시: crash; 충돌: conflict, crash, collision; 컨플릭트: conflict; 복구: recover, restore
스택 트레이스: stack trace; 트레이스백: traceback; 덤프: dump; 디버깅/디버그: debug; 디버거: debugger; 중단점/브레이크포인트: breakpoint; 재현: reproduce
원인: cause; 근본: root; 문제: problem, issue; 이슈: issue; 해결: fix, resolve, solve; 진단: diagnose; 증상: symptom; 결함: defect, fault; 오타: typo
재시도/리트라이: retry; 시도: try, attempt; 타임아웃/시간 초과: timeout; 취소: cancel, undo; 중단: abort, stop, interrupt; 중지/정지: stop; 종료: exit, close, shutdown
시작: start, begin; 재시작: restart; 재개: resume; 완료: complete, finish; 성공: success; 통과: pass; 계속: continue; 진행: progress; 폴백: fallback
파싱/파스/구문 분석: parse; 파서: parser; 해석: parse, resolve, interpret; 토큰: token; 렉서: lexer; 컴파일: compile; 컴파일러: compiler; 런타임: runtime
직렬화/시리얼라이즈: serialize; 역직렬화: deserialize; 인코딩/인코드: encode; 디코딩/디코드: decode; 이스케이프: escape; 유니코드: unicode; 마샬링: marshal
변환/환산/컨버트: convert, transform; 변환기/컨버터: converter; 형 변환/캐스팅: cast, coerce; 강제: force, enforce, coerce; 매핑/맵핑: map; 바인딩/바인드: bind
검증: validate, verify; 유효성/유효/밸리데이션: validate, valid; 검사/체크/점검: check, inspect, scan, audit; 검증기/검사기: validator, checker; 제약: constraint
추론: infer, reasoning; 판별/판단/결정: determine, decide; 감지/탐지/검출: detect; 식별: identify; 비교: compare, diff; 차이/차이점: difference, diff
정렬/소팅: sort, align; 필터/필터링: filter; 탐색: search, explore, navigate; 조회: get, query, lookup, retrieve; 치환/교체/대체: replace; 삽입: insert
제거: remove; 갱신/업데이트: update, refresh; 편집: edit; 복사/카피: copy; 복제/클론: clone, replicate; 이동: move, navigate; 저장/세이브: save, store
로드/로딩/적재: load; 로더: loader; 리졸버: resolver; 에셋/애셋: asset; 하드코딩: hardcode; 등록: register, create, add; 레지스트리: registry; 적용/반영: apply; 전달: pass, forward, deliver; 전파: propagate; 위임: delegate
주입/인젝션: inject; 의존성/종속성/디펜던시/의존: dependency; 임포트: import; 익스포트: export; 네임스페이스: namespace; 스코프/범위: scope, range
전역/글로벌: global; 로컬: local; 정적/스태틱: static; 동적: dynamic; 불변: immutable; 공개/퍼블릭: public; 비공개/프라이빗: private; 외부: external
상태/스테이트: state, status; 컨텍스트/콘텍스트/문맥/맥락: context; 생명 주기/수명 주기/라이프사이클: lifecycle; 수명: lifetime; 흐름/플로우: flow
로직/논리: logic; 알고리즘: algorithm; 자료 구조: data structure; 구조: structure; 아키텍처/아키텍쳐: architecture; 설계: design, architecture; 계층/레이어: layer
래퍼/래핑: wrap; 어댑터: adapter; 팩토리: factory; 빌더: builder; 싱글턴/싱글톤: singleton; 방문자/비지터: visitor; 옵저버: observer; 전략: strategy
헬퍼/도우미: helper; 유틸/유틸리티: util, utility; 라이브러리: library; 프레임워크: framework; 플러그인: plugin; 확장/익스텐션: extension, extend, scale
확장자: extension; 엔진: engine; 코어/핵심: core, key; 진입점/엔트리 포인트: entry point, main; 메인: main; 루트: root; 부모/상위: parent; 자식/하위: child, sub
중첩: nested; 체인/체이닝: chain; 그룹/그룹핑: group; 순서: order, sequence; 시퀀스: sequence; 우선순위: priority; 단계/스텝: step, stage; 레벨/수준: level
입력/인풋: input; 출력/아웃풋: output, print; 입출력: io; 결과/결과물: result; 스트림/스트리밍: stream; 청크: chunk; 파이프: pipe; 임시: temporary, temp
주석: comment, annotation; 코멘트/댓글: comment; 줄/라인: line; 공백: whitespace, space; 들여쓰기: indent; 줄 바꿈/개행: newline; 접두사: prefix; 접미사: suffix
대문자: uppercase; 소문자: lowercase; 대소문자: case; 길이: length; 크기/사이즈: size; 개수/갯수/횟수/카운트: count, number; 오프셋: offset; 별칭: alias
포맷/포멧/포매팅/포맷팅: format; 형식/서식: format; 포매터/포맷터: formatter; 린트/린팅: lint; 린터: linter; 컨벤션/관례: convention; 규칙/룰: rule
정리: clean, organize, summarize; 개선/향상: improve; 단순화/간소화: simplify; 최적화: optimize; 분리: separate, split, extract; 분할: split, partition
추출: extract; 통합: integrate, merge; 결합/조합: combine; 중복: duplicate; 재사용: reuse; 가독성: readability; 복잡/복잡도: complex; 유지 보수: maintain
데드 코드/죽은 코드/안 쓰는 코드: dead code, unused code; 심층: deep
레거시: legacy; 기술 부채: technical debt; 미사용/안 쓰는/쓰지 않는/사용하지 않는/안 쓰이는: unused; 불필요: unnecessary, unused; 누락: missing; 폐기: deprecate; 호환: compatible; 네이밍/명명: naming
성능/퍼포먼스: performance; 속도: speed; 병목: bottleneck; 프로파일링/프로파일러: profile; 벤치마크/벤치마킹: benchmark; 메모리: memory; 누수/릭: leak
가비지 컬렉션: garbage collection, gc; 지연: delay, latency, lazy; 레이턴시: latency; 처리량: throughput; 효율: efficient; 측정: measure; 오버헤드: overhead
단위: unit; 유닛: unit; 엔드 투 엔드: end to end, e2e; 회귀: regression; 커버리지: coverage; 모킹/목업/모의/목: mock; 스텁: stub; 픽스처: fixture
단언/어서션/어설션: assert; 스냅샷/스냅숏: snapshot; 케이스/사례: case; 시나리오: scenario; 불안정/플래키/간헐적: flaky; 퍼징/퍼즈: fuzz; 뮤테이션/변이: mutation
주도: driven; 스위트: suite; 러너: runner; 경계: boundary, edge; 엣지/에지: edge; 품질: quality; 리뷰/검토: review; 리뷰어: reviewer; 피드백: feedback
커밋: commit; 브랜치/브렌치: branch; 리베이스: rebase; 스쿼시: squash; 체리픽: cherry pick; 푸시/푸쉬: push; 체크아웃: checkout; 스태시: stash; 포크: fork
저장소: repository, repo, storage; 리포지토리/레포지토리/리포지터리/레포/리포: repository, repo; 모노레포: monorepo; 워크트리: worktree; 태그/태깅: tag
이력/히스토리/내역: history; 변경 사항/변경점: change, diff; 변경 이력/변경 로그/변경 내역/체인지로그: changelog, change history; 패치: patch; 핫픽스: hotfix; 피알: pr, pull request
버전/버젼: version; 릴리스/릴리즈/출시: release; 롤백: rollback, roll back; 업그레이드: upgrade; 다운그레이드: downgrade; 포팅/이식: port; 전환: switch, migrate, convert
빌드: build; 번들/번들링: bundle; 번들러: bundler; 링커: linker; 타깃/타겟/대상: target; 산출물/아티팩트: artifact; 증분: incremental; 패키징: package
설치/인스톨: install; 설정/세팅/셋팅/컨피그: config, setting, configure, set; 구성: configure, compose; 셋업/구축: setup, build; 환경: environment, env
프로젝트: project; 솔루션: solution; 워크스페이스/작업 공간: workspace; 스크립트: script; 명령/명령어/커맨드: command; 명령줄/커맨드 라인: command line, cli
터미널: terminal; 셸/쉘: shell; 콘솔: console; 편집기/에디터: editor; 도구/툴: tool; 기능/피처: feature; 동작/작동: work, behavior; 지원: support
예제/예시/샘플: example, sample; 템플릿/탬플릿: template; 스캐폴딩/뼈대: scaffold; 프로토타입/시제품: prototype; 명세/스펙/사양: spec, specification
요구 사항: requirement; 표준: standard; 모범 사례/베스트 프랙티스: best practice; 안티 패턴: anti pattern; 메타데이터: metadata; 심볼/심벌/기호: symbol
사용자 정의/사용자 지정/커스텀/맞춤: custom; 내장/빌트인: builtin; 네이티브: native; 자동: automatic, auto; 자동화: automate; 수동: manual; 일괄/배치: batch, bulk
활성화/활성: enable, active; 비활성화: disable; 허용: allow; 무시: ignore; 포함: include, contain; 제외: exclude; 제한: limit, restrict; 초과: exceed
관리: manage; 매니저: manager; 제어/컨트롤: control; 제공: provide; 제공자/프로바이더: provider; 지정: specify, set; 선택: select, choose; 표시: display, show, mark
발생: occur, raise; 존재: exist; 유지: keep, persist; 공유: share; 공통: common, shared; 고유/유니크: unique; 무작위/랜덤/난수: random; 엄격: strict
유니온/유니언/합집합: union; 교집합/교차: intersection, cross; 메커니즘: mechanism; 방식: way; 원리: principle; 보일러플레이트: boilerplate; 오픈 소스: open source`;
