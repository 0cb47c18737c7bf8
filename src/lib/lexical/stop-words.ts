/** Words that carry grammar or politeness and no subject. Contractions appear as the pieces they split into. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the this that these those some any each every all both either neither no not other another such same own
  i me my mine myself we us our ours you your yours he him his she her it its itself they them their
  who whom whose which what when where why how whether there here something anything everything
  am is are was were be been being do does did doing done have has had having
  can could may might must shall should will would cannot
  don doesn didn isn aren wasn weren won wouldn couldn shouldn haven hasn ll ve re
  and or but nor so if then else than because as while until unless though although
  about above across after against along among around at before below between by down during for from in into
  like of off on onto out over per through to under up upon via with within without
  again also already just only even ever still too very really more most much many few now etc
  please thanks thank hi hello hey ok okay yes let want need help use using used
  그 이 저 이거 그거 이것 그것 좀 것 수 및 등 때 더 또는 그리고 다시 모든 내 왜 어떻게 위한 위해 대한 대해 있는 사용`.split(
    /\s+/,
  ),
);
