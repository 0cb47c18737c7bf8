/** Products, languages and libraries. Any other is found by its sound; these are common, short, or not said as spelt. */
export const NAMES = `
파이썬/파이선: python; 자바: java; 자바스크립트: javascript; 타입스크립트: typescript; 러스트: rust; 고랭/고 언어: golang; 코틀린: kotlin; 스위프트: swift; 루비: ruby
씨샵/시샵: csharp; 닷넷: dotnet, net; 스칼라: scala; 다트: dart; 루아: lua; 하스켈: haskell; 엘릭서: elixir; 배시/배쉬: bash; 파워셸/파워쉘: powershell; 웹어셈블리: webassembly, wasm
리액트/리엑트: react; 앵귤러: angular; 스벨트: svelte; 넥스트: next, nextjs; 넉스트: nuxt; 리덕스: redux; 테일윈드: tailwind; 부트스트랩: bootstrap; 제이쿼리: jquery
웹팩: webpack; 바벨: babel; 스토리북: storybook; 일렉트론: electron; 플러터: flutter; 엑스포: expo; 블레이저: blazor; 마우이: maui; 유니티: unity; 언리얼: unreal
익스프레스: express; 네스트: nest, nestjs; 장고: django; 플라스크: flask; 스프링: spring; 부트: boot; 레일즈/레일스: rails; 라라벨: laravel; 프리즈마: prisma; 그래프큐엘: graphql
제스트: jest; 파이테스트: pytest; 제이유닛: junit; 플레이라이트: playwright; 셀레니움/셀레늄: selenium; 사이프레스: cypress; 퍼피티어: puppeteer; 스웨거: swagger, openapi
그레이들/그래들: gradle; 메이븐: maven; 누겟/뉴겟: nuget; 카고: cargo; 깃: git; 깃허브/깃헙: github; 깃랩: gitlab; 젠킨스: jenkins; 비주얼 스튜디오: visual studio; 엑스코드: xcode
도커: docker; 도커파일: dockerfile; 컴포즈: compose; 쿠버네티스/쿠베/쿠버: kubernetes, k8s; 헬름: helm; 테라폼: terraform; 앤서블: ansible; 엔진엑스: nginx; 아파치: apache
아마존: amazon, aws; 애저: azure; 구글: google; 버셀: vercel; 넷리파이: netlify; 클라우드플레어: cloudflare; 파이어베이스: firebase; 수파베이스/슈파베이스: supabase
프로메테우스: prometheus; 그라파나: grafana; 센트리: sentry; 데이터독: datadog; 오픈텔레메트리: opentelemetry; 리눅스: linux; 우분투: ubuntu; 윈도우/윈도우즈: windows
맥/맥북: mac, macos; 애플: apple; 아이폰: iphone, ios; 안드로이드: android; 크롬: chrome; 파이어폭스: firefox; 사파리: safari; 마이크로소프트: microsoft
포스트그레스/포스트그레/포스트그레스큐엘: postgres, postgresql; 마이에스큐엘: mysql; 에스큐엘: sql; 몽고/몽고디비: mongodb; 레디스: redis; 오라클: oracle; 카프카: kafka
엘라스틱서치: elasticsearch; 스파크: spark; 하둡: hadoop; 에어플로/에어플로우: airflow; 빅쿼리: bigquery; 스노우플레이크: snowflake; 태블로: tableau
판다스: pandas; 넘파이: numpy; 사이파이: scipy; 사이킷런: scikit learn, sklearn; 파이토치/토치: pytorch, torch; 텐서플로/텐서플로우: tensorflow; 주피터: jupyter; 쿠다: cuda
허깅 페이스: hugging face, huggingface; 랭체인: langchain; 오픈에이아이: openai; 챗지피티: chatgpt; 클로드: claude; 제미나이/제미니: gemini; 코파일럿: copilot
엑셀: excel, xlsx, spreadsheet; 워드: word, docx; 파워포인트/피피티: powerpoint, pptx, presentation; 피디에프: pdf; 오피스: office; 아웃룩: outlook; 지메일: gmail; 드라이브: drive
마크다운: markdown; 제이슨: json; 야믈: yaml; 라텍스/레이텍: latex; 머메이드: mermaid; 피그마: figma; 포토샵: photoshop; 블렌더: blender; 캔바: canva
슬랙: slack; 디스코드: discord; 텔레그램: telegram; 카카오톡/카톡: kakaotalk; 카카오: kakao; 네이버: naver; 팀즈: teams; 줌: zoom; 노션: notion; 옵시디언: obsidian
지라: jira; 컨플루언스: confluence; 리니어: linear; 트렐로: trello; 아사나: asana; 세일즈포스: salesforce; 스트라이프: stripe; 쇼피파이: shopify; 워드프레스: wordpress
유튜브/유투브: youtube; 트위터: twitter; 인스타그램/인스타: instagram; 페이스북: facebook; 링크드인: linkedin; 레딧: reddit; 틱톡: tiktok; 스포티파이: spotify
넷플릭스: netflix; 위키백과/위키피디아: wikipedia; 비트코인: bitcoin; 이더리움: ethereum; 아두이노: arduino; 라즈베리 파이: raspberry pi`;
