/** The everyday subjects of tools, and words for time and degree. */
export const EVERYDAY = `
날씨/기상: weather; 예보/일기 예보: forecast; 강수/강수량: rain, precipitation; 습도: humidity; 바람: wind; 미세 먼지/대기질/공기질: air quality; 태풍: typhoon, storm
지도: map; 위치/장소: location, place; 길 찾기/가는 길: directions, route; 근처/주변/인근: nearby; 도시: city; 나라/국가: country; 지역: region, area; 세계: world; 한국: korea
위도: latitude; 경도: longitude; 우편 번호: postal code, zip; 교통: traffic, transport; 대중교통: transit; 지하철: subway; 버스: bus; 기차/열차: train; 택시: taxi, ride
자동차/차량: car, vehicle; 렌터카/렌트카: rental car; 주차: parking; 충전: charge; 전기차: electric vehicle; 운전: drive; 자전거: bike; 공항: airport; 출발: departure; 도착: arrival
여행: travel, trip; 관광: tour, attraction; 항공/항공권/항공편/비행기: flight; 호텔: hotel; 숙소/숙박: accommodation, hotel; 예약/예매: book, reserve; 비자: visa; 휴가: vacation
식당/맛집/음식점/레스토랑: restaurant; 음식: food; 요리: cook, recipe; 레시피/조리법: recipe; 식단/식사: meal, diet; 카페: cafe; 커피: coffee; 와인: wine; 배달: delivery
건강: health; 운동: workout, exercise, fitness; 칼로리: calorie; 영양: nutrition; 다이어트: diet; 체중/몸무게: weight; 수면: sleep; 병원: hospital; 의사: doctor; 습관: habit
뉴스/소식: news; 기사: article, news; 헤드라인: headline; 영화: movie, film; 드라마: drama, tv show; 방송: broadcast; 음악: music; 노래/곡: song; 가사: lyrics; 가수: singer, artist
앨범: album; 재생 목록/플레이리스트: playlist; 팟캐스트: podcast; 책/도서: book; 전자책: ebook; 소설: novel; 이야기/스토리: story; 작가/저자/작성자: author; 만화/웹툰: comic
게임: game; 퍼즐: puzzle; 체스: chess; 캐릭터: character; 플레이어/선수: player; 스포츠: sport; 경기: game, match; 축구: soccer, football; 야구: baseball; 농구: basketball
공연/콘서트: concert; 행사: event; 전시/박물관/미술관: museum, exhibition; 운세/별자리: horoscope, astrology; 농담: joke; 선물: gift; 옷/의류/패션: clothes, fashion
집/주택: house, home; 부동산: real estate, property; 아파트: apartment; 임대/월세/전세: rent; 조명: light; 가구: furniture; 식물: plant; 반려동물: pet; 동물: animal
교육: education; 강의/강좌/수업: course, lecture, lesson; 공부: study, learn; 시험: exam; 퀴즈: quiz; 학생: student; 학교: school; 대학/대학교: university; 숙제/과제: homework
플래시카드: flashcard; 지식: knowledge; 개념: concept; 역사: history; 주제: topic; 출처: source; 사실: fact; 사람/인물: person, people; 친구: friend; 가족: family; 인구: population
시간/시각: time, hour; 날짜/일자: date; 시간대/타임존: timezone, time zone; 타임스탬프: timestamp; 기간: period, duration; 요일: day; 연도/년도: year; 공휴일/휴일: holiday
오늘: today; 내일: tomorrow; 어제: yesterday; 주말: weekend; 이번 주/지난주/다음 주: week; 이번 달/지난달/다음 달: month; 올해/작년/내년: year; 아침/오전: morning; 오후: afternoon
저녁: evening, dinner; 점심: lunch; 매일/일간/일별: daily; 매주/주간/주별: weekly; 매월/매달/월간/월별: monthly; 매년/연간: annual; 현재: current; 최근: recent; 최신: latest
과거: past, historical; 미래: future; 처음/첫/첫째/첫 번째: first; 마지막/지난: last; 다음: next; 새/신규/새로: new; 기존: existing; 원본: original; 하나/한: one; 둘/두/두 번/두 번째: two
인기: popular, trending; 최고/최적/최선: best, optimal; 중요/주요: important; 간단/단순: simple; 상세/자세/자세히/세부: detail; 정확: exact, accurate; 이상: wrong; 잘못: wrong
빨리: fast; 대량/대규모/대용량: large, bulk; 다중/멀티: multi, multiple; 단일: single; 특정: specific; 일반: general; 개인: personal; 전문: professional; 고급: advanced; 빈: empty
위/위쪽/업: up, above; 아래/아래쪽/밑: down, below; 전/이전: before, previous; 후/이후: after; 왼쪽: left; 오른쪽: right; 하루: day; 끝: end
준비: prepare; 이해/파악: understand; 생각: think; 기억: remember, memory; 이유: reason; 영향: impact; 기준: criteria; 카테고리/범주: category; 나열: list; 발견: find, discover`;
