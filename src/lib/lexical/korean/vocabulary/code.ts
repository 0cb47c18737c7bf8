/** What code is made of, what it does, and what is done to it. */
export const CODE = `
코드/소스 코드/소스코드: code; 소스: source; 코드베이스: codebase; 코딩: coding; 프로그램: program; 프로그래밍: programming; 개발: development
함수/펑션: function; 메서드/메소드: method; 클래스: class; 객체/오브젝트: object; 인스턴스: instance; 변수: variable; 상수: constant
인자/인수/아규먼트: argument, parameter; 매개 변수/파라미터/패러미터/파라메터: parameter; 반환/리턴: return; 호출: call, invoke; 값: value
파일: file; 폴더: folder, directory; 디렉터리/디렉토리: directory; 경로/패스: path, route; 이름: name; 모듈: module; 패키지: package
리팩토링/리팩터링/리펙토링/리펙터링/리팩터: refactor; 배포/디플로이: deploy, release, publish; 병합/머지: merge; 테스트/테스팅: test
수정: fix, edit, modify; 추가: add; 삭제: delete, remove; 변경: change; 확인: check, verify; 실행: run, execute; 작성: write, create
생성: create, generate; 설명: explain, description; 오류/에러: error; 버그: bug; 실패: fail; 작업: task, job, work; 처리: handle, process
검색/서치: search, find; 풀 리퀘스트/풀리퀘: pull request, pr; 할 일/투두: todo, task; 요청/리퀘스트: request; 응답/리스폰스: response`;
