/** Databases, analysis, machine learning, mathematics and science. */
export const DATA = `
데이터/데이타: data; 자료: data, material; 데이터베이스/디비: database, db; 테이블/표: table; 컬럼/칼럼/열: column; 행: row; 레코드: record; 스키마: schema
쿼리/질의: query; 인덱스/색인/인덱싱: index; 조인: join; 트랜잭션/트랜젝션: transaction; 마이그레이션/이관: migration; 엔티티/엔터티/개체: entity; 관계: relation
외래 키: foreign key; 기본 키: primary key; 프로시저: procedure; 커서: cursor; 샤딩: shard; 파티션/파티셔닝: partition; 레플리카: replica; 백필: backfill; 시드: seed
정규화: normalize; 무결성: integrity; 일관성/정합성: consistency; 웨어하우스: warehouse; 데이터셋/데이터 세트: dataset; 데이터프레임: dataframe; 수집: collect, ingest
전처리: preprocess; 후처리: postprocess; 정제/클리닝: clean; 가공: process, transform; 결측/결측치/결측값: missing value; 이상치: outlier, anomaly; 이상 탐지: anomaly detection
집계: aggregate; 합계/총합: sum, total; 평균: average, mean; 중앙값: median; 편차: deviation; 최대/최댓값: maximum, max; 최소/최솟값: minimum, min; 백분위: percentile
비율: ratio, rate; 퍼센트/백분율: percent; 분포: distribution; 빈도: frequency; 순위/랭킹: rank; 점수/스코어: score; 임계값/임계치: threshold; 피벗: pivot
분석: analyze, analysis; 분석기: analyzer; 통계: statistics; 상관/상관관계: correlation; 인과: causal; 가설: hypothesis; 검정: test; 유의성: significance; 표본/샘플링: sample
확률: probability; 추정: estimate; 예측: predict, forecast; 추세/추이/트렌드/동향: trend; 시계열: time series; 계절성: seasonal; 베이지안/베이즈: bayesian; 인사이트: insight
시각화: visualize; 차트/도표: chart; 그래프: graph, chart, plot; 플롯: plot; 막대: bar; 산점도: scatter plot; 히스토그램: histogram; 히트맵: heatmap; 축: axis; 범례: legend
인공 지능/에이아이: ai; 머신 러닝/기계 학습: machine learning, ml; 딥 러닝: deep learning; 신경망: neural network; 모델/모형/모델링: model; 학습: train, learn
훈련/트레이닝: train; 파인 튜닝/미세 조정: fine tune, finetune; 튜닝: tune; 조정/조절: adjust, tune; 하이퍼파라미터: hyperparameter; 가중치: weight; 손실: loss
경사/기울기/그래디언트: gradient; 과적합/오버피팅: overfit; 체크포인트: checkpoint; 양자화: quantize; 증류: distill; 강화: reinforcement, harden; 보상: reward
분류: classify, category, triage; 분류기: classifier; 군집/클러스터링: cluster; 특징/특성: feature; 라벨/레이블/라벨링: label; 증강: augment; 차원: dimension
평가: evaluate, assess; 정확도: accuracy; 정밀도: precision; 재현율: recall; 임베딩: embedding; 벡터: vector; 텐서: tensor; 유사도/유사: similar; 시맨틱/의미: semantic, meaning
트랜스포머: transformer; 어텐션: attention; 토크나이저: tokenizer; 자연어: natural language, nlp; 언어 모델: language model, llm; 프롬프트: prompt; 환각: hallucination
에이전트: agent; 서브에이전트: subagent; 스킬: skill; 챗봇: chatbot; 봇: bot; 어시스턴트/비서: assistant; 감성/감정: sentiment, emotion; 인식: recognize; 비전: vision
수학: math; 계산: calculate, compute; 계산기: calculator; 수식: formula, equation; 공식: formula, official; 방정식: equation; 행렬/매트릭스: matrix; 선형: linear; 비선형: nonlinear
미분: derivative, differential; 적분: integral; 미적분: calculus; 대수: algebra; 기하: geometry; 증명: proof, prove; 수치: numerical; 근사: approximate; 보간: interpolate
피팅/적합: fit; 곡선: curve; 좌표: coordinate; 거리: distance; 면적/넓이: area; 부피: volume; 각도: angle; 반지름/반경: radius; 삼각형: triangle; 원형: circle
과학: science; 연구/리서치: research; 조사: research, investigate; 실험: experiment; 시뮬레이션: simulate; 논문: paper, academic; 학술: academic, scholar; 문헌: literature
인용: citation, cite, quote; 참고 문헌: reference, bibliography; 초록: abstract; 저널/학술지: journal; 특허: patent; 물리/물리학: physics; 양자: quantum; 역학: dynamics, mechanics
에너지: energy; 전력: power; 전압: voltage; 전류: current; 회로: circuit; 주파수: frequency; 스펙트럼: spectrum; 잡음/노이즈: noise; 파동/파형: wave; 질량: mass
온도/기온: temperature; 압력: pressure; 밀도: density; 유체: fluid; 중력: gravity; 입자: particle; 재료/소재: material, ingredient; 결정 구조: crystal structure; 메시/메쉬: mesh
화학: chemistry; 분자: molecule; 화합물: compound; 원자: atom; 반응: reaction; 생물/생물학: biology; 유전자: gene; 유전체/게놈: genome; 단백질: protein; 세포: cell; 서열: sequence
의료/의학: medical; 임상: clinical; 환자: patient; 약물/의약품: drug, medicine; 질병/질환: disease; 천문/천문학: astronomy; 우주: space; 행성: planet; 위성: satellite; 궤도: orbit
지진: earthquake, seismic; 기후: climate; 지리: geography, geospatial; 지형: terrain; 홍수: flood; 호수: lake; 해양/바다: ocean, sea; 탄소: carbon; 로봇: robot; 제조: manufacture`;
