/** The web, mobile, servers, infrastructure and security. */
export const SYSTEMS = `
웹: web; 웹사이트/사이트: website, site; 홈페이지: website, homepage; 웹페이지: webpage, web page; 페이지: page; 랜딩: landing; 브라우저: browser; 인터넷: internet, web
프론트엔드/프런트엔드/프론트/프런트: frontend; 백엔드/벡엔드: backend; 풀스택: fullstack; 앱/어플/애플리케이션/어플리케이션: app, application; 웹앱: web app, webapp
컴포넌트/콤포넌트/구성 요소: component; 위젯: widget; 화면/스크린: screen, ui, page; 유아이: ui; 뷰: view, vue; 레이아웃: layout; 스타일/스타일링: style
디자인: design; 테마: theme; 다크: dark; 반응형: responsive, reactive; 접근성: accessibility; 스크린 리더: screen reader; 시각 장애/시각 장애인: blind; 사용성: usability; 애니메이션: animation; 효과/이펙트: effect
버튼/단추: button; 폼/양식: form; 메뉴: menu; 모달: modal; 팝업: popup; 대화 상자/다이얼로그: dialog; 탭: tab; 창/윈도: window; 사이드바: sidebar; 툴팁: tooltip
드롭다운: dropdown; 체크박스: checkbox; 헤더: header; 푸터: footer; 배너: banner; 카드: card; 그리드/격자: grid; 아이콘: icon; 여백: margin, padding, spacing
색/색상/색깔/컬러: color; 팔레트: palette; 글꼴/폰트/서체: font, typography; 타이포그래피: typography; 배경: background; 너비: width; 높이: height; 캔버스: canvas
클릭: click; 스크롤: scroll; 드래그: drag; 호버: hover; 포커스: focus; 제출: submit; 새로 고침: refresh, reload; 뒤로: back; 키보드: keyboard; 마우스: mouse
렌더링/렌더/랜더링: render; 하이드레이션: hydration; 프롭스: props; 스토어: store; 내비게이션/네비게이션: navigation; 링크: link; 미리 보기/프리뷰: preview
스크린샷/스크린숏/스샷: screenshot; 캡처/캡쳐: capture, screenshot; 크롤링/크롤러: crawl, scrape; 스크래핑/스크레이핑/스크랩: scrape; 헤드리스: headless
국제화/다국어: i18n, internationalization, locale; 현지화/로컬라이징: localization; 로케일: locale; 검색 엔진 최적화: seo; 대시보드/대쉬보드: dashboard
인터랙티브/대화형: interactive; 상호 작용/인터랙션: interact; 와이어프레임: wireframe; 페이지네이션/페이징: pagination; 단축키: shortcut; 클립보드: clipboard
모바일: mobile; 휴대폰/핸드폰/스마트폰/폰: phone, mobile; 태블릿: tablet; 데스크톱/데스크탑: desktop; 기기/디바이스/장치: device; 플랫폼: platform; 크로스: cross
시뮬레이터: simulator; 에뮬레이터: emulator; 제스처: gesture; 터치: touch; 카메라: camera; 센서: sensor; 블루투스: bluetooth; 배터리: battery; 딥링크: deep link
오프라인: offline; 온라인: online; 펌웨어: firmware; 임베디드: embedded; 하드웨어: hardware; 소프트웨어: software; 드라이버: driver; 컴퓨터: computer
서버: server; 클라이언트: client; 서비스: service; 마이크로서비스: microservice; 엔드포인트: endpoint; 에이피아이: api; 컨트롤러: controller; 미들웨어: middleware
라우트/라우팅: route; 라우터: router; 리다이렉트/리디렉션/리다이렉션/리디렉트: redirect; 프록시/프락시: proxy; 게이트웨이: gateway; 웹훅: webhook; 웹소켓: websocket
소켓: socket; 포트: port; 호스트/호스팅: host; 도메인: domain; 프로토콜: protocol; 네트워크: network; 패킷: packet; 트래픽: traffic; 대역폭: bandwidth; 아이피: ip
연결/커넥션: connect, link; 접속: connect, access; 연동: integrate, connect; 통신: communication; 전송/발송/송신: send, transfer; 수신: receive; 원격/리모트: remote
본문/바디: body, content; 페이로드: payload; 쿠키: cookie; 세션: session; 캐시/캐싱/캐쉬: cache; 만료: expire; 무효화: invalidate; 협상: negotiate; 멀티파트: multipart
업로드: upload; 다운로드: download; 다운: download, down; 압축: compress, zip; 압축 해제: unzip, decompress, extract; 속도 제한/레이트 리밋: rate limit; 스로틀링: throttle; 폴링: poll
메시지/메세지: message; 브로커: broker; 컨슈머/소비자: consumer; 프로듀서/생산자: producer; 구독: subscribe; 발행/게시/퍼블리시: publish, post; 토픽: topic
실시간: realtime, real time, live; 분산: distributed, variance; 멱등: idempotent; 스케줄러: scheduler; 크론: cron; 타이머: timer; 주기: period, interval, cycle
인프라: infrastructure; 클라우드: cloud; 컨테이너: container; 클러스터: cluster; 파드: pod; 인그레스: ingress; 볼륨: volume; 매니페스트: manifest; 서버리스: serverless
가상: virtual; 머신: machine; 리소스/자원: resource; 프로비저닝: provision; 오케스트레이션: orchestration; 로드 밸런서/로드 밸런싱: load balancer; 부하: load
스케일링/스케일: scale; 오토스케일링: autoscale; 가용성: availability; 이중화: redundancy; 리전: region; 버킷: bucket; 스토리지: storage; 디스크: disk; 용량: capacity, size
파이프라인: pipeline; 워크플로/워크플로우: workflow; 액션: action; 지속적: continuous; 데브옵스: devops; 운영/프로덕션: production, operation; 스테이징: staging
모니터링/모니터/감시: monitor, watch; 관측/관측성: observability; 로그/로깅: log; 로거: logger; 메트릭/지표: metric, indicator; 추적/트래킹: track, trace
트레이싱/트레이스: trace; 텔레메트리: telemetry; 계측: instrument; 알림/노티: notification, notify, alert; 알람/경보: alarm, alert; 장애: incident, outage, failure
헬스: health; 백업: backup; 복원: restore; 아카이브/보관: archive; 시스템: system; 운영 체제: operating system, os; 커널: kernel; 데몬: daemon; 샌드박스: sandbox
격리: isolate; 마운트: mount; 사용량: usage; 할당량/쿼터: quota; 카나리: canary; 포스트모템/사후 분석: postmortem; 런북: runbook; 온콜/당직: on call
보안/시큐리티: security; 취약점/취약: vulnerability; 위협: threat; 공격: attack; 침투: penetration; 침입: intrusion; 해킹: hack; 악성: malicious, malware
악성 코드/멀웨어: malware; 피싱: phishing; 익스플로잇: exploit; 방화벽: firewall; 스캔/스캐닝: scan; 감사: audit; 유출: leak; 노출: expose; 위조: forgery
인증: auth, authentication; 인가: authorization; 권한/퍼미션: permission, authorization; 역할: role; 정책: policy; 접근/액세스: access; 차단: block; 보호: protect
로그인: login, sign in; 로그아웃: logout, sign out; 회원 가입/가입: signup, sign up, register; 계정: account; 사용자/유저/이용자: user; 회원: member, user; 관리자/어드민: admin
비밀번호/패스워드/암호/비번: password; 비밀/시크릿: secret; 자격 증명/크리덴셜: credential; 인증서: certificate; 서명: sign, signature; 시그니처: signature
암호화: encrypt; 복호화: decrypt; 해시/해싱/해쉬: hash; 체크섬: checksum; 마스킹: mask, redact; 익명: anonymous; 민감: sensitive; 안전: safe; 방지/예방: prevent
개인 정보/프라이버시: privacy, personal information; 규정 준수/컴플라이언스/준수: compliance; 라이선스/라이센스: license; 포렌식: forensic; 역공학/리버싱: reverse engineering`;
