/** Documents, media, work with other people, business and finance. */
export const OFFICE = `
문서/도큐먼트: document, docs, documentation; 문서화: document, documentation; 텍스트: text; 글: text, article, post; 내용/콘텐츠/컨텐츠: content; 정보: information, info
스프레드시트: spreadsheet; 시트/워크시트: sheet, spreadsheet; 통합 문서/워크북: workbook; 셀: cell; 슬라이드/장표: slide; 발표/프레젠테이션/프리젠테이션: presentation
발표 자료: presentation, slide deck; 덱: deck; 보고서/리포트/레포트/보고: report; 제안서: proposal; 기획서: proposal, spec; 계약서/계약: contract; 이력서: resume, cv
자기소개서/자소서: cover letter; 편지: letter; 안내서/가이드/안내/지침/가이드라인: guide, guideline; 설명서/매뉴얼: manual; 튜토리얼: tutorial; 리드미: readme; 위키: wiki
노트/메모: note, memo; 노트북: notebook, laptop; 초안: draft; 개요: outline, overview; 요약: summarize, summary; 목차: table contents; 제목/타이틀: title, heading
문단/단락: paragraph; 문장: sentence; 단어/낱말: word; 용어: term; 키워드: keyword; 각주: footnote; 머리글: header; 바닥글: footer; 섹션: section; 워터마크: watermark
번역: translate; 교정: proofread, correct; 맞춤법/철자: spelling, grammar; 글쓰기/작문: writing; 문체/어조/말투: tone, style; 문구: copy, phrase; 인쇄/프린트: print; 첨부: attach
언어: language; 영어/영문: english; 한국어/한글/국문: korean; 일본어: japanese; 중국어: chinese; 프랑스어: french; 독일어: german; 스페인어: spanish; 사전: dictionary
다이어그램/도식: diagram; 순서도/흐름도/플로차트/플로우차트: flowchart; 구성도/구조도: architecture diagram; 마인드맵: mind map; 인포그래픽: infographic; 도면: drawing
이미지: image; 사진: photo, image, picture; 그림: picture, image, drawing, figure; 일러스트/삽화: illustration; 로고: logo; 포스터: poster; 썸네일/섬네일: thumbnail
그래픽: graphic; 예술/아트/미술: art; 픽셀: pixel; 해상도: resolution; 리사이즈/크기 조정/크기 조절: resize; 크롭: crop; 회전: rotate; 확대: zoom in, enlarge; 축소: shrink, zoom out
영상/동영상/비디오: video; 자막: subtitle, caption, transcript; 프레임: frame; 오디오: audio; 소리/사운드: sound, audio; 음성/목소리: voice, speech, audio; 미디어: media
녹음/녹화: record; 녹취/녹취록/전사/받아쓰기: transcript, transcribe; 합성: synthesize; 재생: play; 움짤: gif; 이모지/이모티콘: emoji; 밈/짤: meme; 큐알: qr; 바코드: barcode
메일/이메일: email, mail; 받은 편지함/메일함/수신함: inbox; 답장/회신/답글: reply; 채팅/챗: chat; 대화: conversation, chat; 채널: channel; 공지: announcement; 뉴스레터: newsletter
회의/미팅: meeting; 회의록: meeting notes, minutes; 안건: agenda; 참석자: attendee; 초대: invite; 일정/스케줄/스케줄링: schedule, calendar, event; 달력/캘린더: calendar
약속: appointment; 리마인더: reminder; 마감/기한: deadline, due; 연락처: contact; 전화: phone, call; 번호: number; 팀: team; 동료: colleague; 담당자: assignee, owner; 배정: assign
티켓: ticket; 태스크/업무: task; 스프린트: sprint; 백로그: backlog; 칸반: kanban; 보드: board; 마일스톤: milestone; 로드맵: roadmap; 에픽: epic; 회고: retrospective; 사이클: cycle
계획/플랜/기획: plan; 목표: goal; 아이디어: idea; 브레인스토밍: brainstorm; 체크리스트: checklist; 협업: collaborate; 승인: approve; 심사: review; 거절/거부/반려/리젝: reject; 온보딩: onboarding; 인수인계: handoff
기록: record, log, history; 질문: question; 답변/답/대답: answer; 문의: inquiry; 설문/설문 조사: survey; 투표: vote, poll; 제안: suggest, propose; 조언: advice; 추천: recommend
회사/기업: company, business; 사내: internal; 조직: organization; 비즈니스/사업: business; 스타트업/창업: startup; 고객: customer; 직원: employee; 경쟁사/경쟁: competitor
채용: hiring, recruit, job; 구직/취업/일자리: job, career; 경력/커리어: career; 면접/인터뷰: interview; 급여/연봉/월급: salary, payroll; 지원자: applicant, candidate
마케팅: marketing; 광고: ad, advertising; 캠페인: campaign; 브랜드/브랜딩: brand; 영업: sales; 판매: sales, sell; 매출: sales, revenue; 전환율: conversion rate; 퍼널: funnel
블로그: blog; 게시물/게시글/포스트/포스팅: post; 소셜: social; 트윗: tweet; 팔로워: follower; 프로필: profile; 커뮤니티: community; 피드: feed; 해시태그: hashtag
제품/상품/프로덕트: product; 주문: order; 장바구니/카트: cart; 결제: payment, checkout, pay; 환불: refund; 배송/택배: shipping, delivery; 재고: inventory, stock; 물류: logistics
쇼핑/쇼핑몰: shopping, shop; 구매/구입: buy, purchase; 가격: price; 요금: price, bill, cost, fee; 할인: discount; 쿠폰: coupon; 무료: free; 유료: paid; 후기: review; 평점/별점: rating; 공급망: supply chain
금융/재무: finance, financial; 회계: accounting; 재무제표: financial statement; 손익: profit loss; 현금: cash; 예산: budget; 비용: cost, expense; 지출/경비: expense; 금액: amount
청구서/인보이스/송장/세금 계산서: invoice; 청구/과금: billing; 영수증: receipt; 견적: quote, estimate; 정산: settlement, reconcile; 세금: tax; 장부/원장: ledger; 돈: money
은행: bank; 계좌: account; 잔액/잔고: balance; 송금/이체: transfer; 대출: loan, mortgage; 이자/금리: interest rate; 신용: credit; 보험: insurance; 연금: pension; 저축: saving
주식/종목: stock; 주가: stock price; 시세: price, quote; 증시: stock market; 시장/마켓: market; 투자: invest; 포트폴리오: portfolio; 펀드: fund; 채권: bond; 배당: dividend
수익/이익: profit, return, revenue; 수익률: return, yield; 실적: earnings; 자산: asset; 부채: debt; 가치: value, valuation; 위험/리스크: risk; 변동성: volatility; 지수: index
거래/매매/트레이딩: trade, transaction; 거래소: exchange; 백테스트: backtest; 환율: exchange rate, currency; 환전: currency exchange; 통화/화폐: currency, call; 달러: dollar; 유로: euro
암호 화폐/가상 화폐/코인: crypto, cryptocurrency, coin; 블록체인: blockchain; 지갑: wallet; 경제: economy; 물가/인플레이션: inflation; 사기: fraud
법률/법령: law, legal; 규정/규제: regulation; 조항: clause; 약관: terms; 판례: case law; 저작권: copyright; 정부: government; 선거: election; 정치: politics`;
