"""The words that files use. To support another source, add its word to the right line.

Headers are compared in lower case, with letters and digits only: `Home Team` is `hometeam`. Earlier
words win when a file has several. Cells are compared in lower case. Words parted by | are a regex.
"""

# ---- Whole headers

_OTHERS = "opponents otherplayers whoelseplayed"
# Each way of marking the two sides. A marker may open or close a header: home_score, PtsW, team1_yards.
SIDES = {
    "home": (
        "home homeneutral h host hosts local locales heim casa domicile thuis hemma mandante gospodarz "
        "gospodarze koti domaci hjemme hjemmelag hemmalag",
        "away visitorneutral visitor visitors visiting vis a v road guest guests visitante visitantes gast "
        "auswarts fora exterieur uit borta ospite trasferta gosc goscie vieras hoste borte bortelag bortalag",
    ),
    "numbered": ("1 one first", "2 two second"),
    "indexed": ("0", "1"),
    "lettered": ("a", "b"),
    "left": ("left", "right"),
    "white": ("white", "black"),
    "red": ("red r", "blue b"),
    "x": ("x", "y"),
    "i": ("i", "j"),
    # The first side may also have no marker at all: team, opponent, points, opp_points.
    "opponent": (
        "tm own for my our us we",
        f"opponent {_OTHERS} opposition rival oponente avversario tegenstander "
        "motstandare motstander modstander vastustaja rywal gegner adversaire adversario opposing enemy opp "
        "oppt against versus vs them they their",
    ),
    "winner": (
        "winner winners winnertie winning win won w chosen victor whowon "
        "sieger gewinner vinder vinnare winnaar "
        "vincitore vainqueur ganador vencedor gagnant ganadores vencedores gagnants vincitori vinner vitez "
        "zwyciezca voittaja gyoztes kazanan pobjednik pemenang победитель 胜方 赢家 胜者 勝者 승자 勝方 "
        "guanyador guanyadors voitja uzvaretajs nugaletojas vitaz zmagovalec castigator переможець νικητησ "
        "thang ผชนะ",
        "loser losers losertie losing lose los lost loss looser l rejected defeated runnerup runnersup "
        f"{_OTHERS} opponent "
        "verlierer taber verliezer perdente perdedor perdant loosers perdedores perdants perdenti "
        "taper forlorare porazeny przegrany haviaja vesztes kaybeden проигравшии 负方 输家 负者 敗者 패자 "
        "败者 敗方 perdedors kaotaja zaudetajs pralaimetojas gubitnik porazenec invins переможении ηττημενοσ "
        "thua kalah ผแพ",
    ),
}

CHINESE_SIDES = "甲乙"

# Words for whoever competes. They may stand beside a marker without changing the meaning.
PAIRS_OF_PLAYERS = "pair pareja dupla coppia paire doublette"
ENTRANTS = (
    "teams team player model club side school fighter competitor entrant participant item option candidate "
    "system agent equipe equipo mannschaft squadra druzyna joukkue joueur jugador jogador giocatore spieler "
    f"speler {PAIRS_OF_PLAYERS}"
)

# What is left of a header once its marker is gone, when the column holds the entrants.
NAMES = (
    "name team pair player displayname fullname - t shortname abbreviation abbr code id p players navn namn "
    "naam nombre"
)

STATS = {
    "points": (
        "score scores finalscore final points pts point goals goal g runs run r s sc ft scoreft goalsft "
        "fulltime scorefulltime scoredisplay tore goles gol gols buts sets punkte puntos "
        "得分 队得分 得点"
    ),
    "wins": "wins win won winner victories",
    "yards": "yards yds yd y totalyards",
    "turnovers": "turnovers to tov tos giveaways",
    "possession": "possession poss p top timeofpossession possessiontime",
    "shots": "shots sh",
    "shots_on_target": "shotsontarget sot shotsongoal sog",
    "corners": "corners cornerkicks",
    "fouls": "fouls pf",
    "penalty_yards": "penaltyyards penyds",
    "yellow_cards": "yellowcards yellow",
    "red_cards": "redcards",
}

# Two headers that are a pair although no marker shows it: (first, second, sides, statistic).
PAIRS = (
    ("fthg", "ftag", "home", "score"),
    ("hthg", "htag", "home", "half_time_goals"),
    ("hs", "as", "home", "shots"),
    ("hst", "ast", "home", "shots_on_target"),
    ("hc", "ac", "home", "corners"),
    ("hf", "af", "home", "fouls"),
    ("ho", "ao", "home", "offsides"),
    ("hy", "ay", "home", "yellow_cards"),
    ("hr", "ar", "home", "red_cards"),
    ("hbp", "abp", "home", "booking_points"),
    ("gl", "gv", "home", "points"),
    ("wins", "losses", "opponent", "wins"),
    ("gameswon", "gameslost", "opponent", "points"),
    ("r", "ra", "opponent", "points"),
    ("gf", "ga", "opponent", "points"),
    ("gf", "gc", "opponent", "points"),
    ("gp", "gc", "opponent", "points"),
    ("pf", "pa", "opponent", "points"),
    ("scored", "allowed", "opponent", "points"),
    ("scored", "conceded", "opponent", "points"),
)

# football-data.co.uk's shots. In a file with no other result, they are the home and away scores.
SHOTS_OR_SCORES = frozenset({"hs", "as"})

# What CollegeFootballData now calls a side's classification was its division.
OTHER_FACT_NAMES = {"classification": "division"}

# Columns that describe the whole game.
SINGLES = {
    "host": "hometeam host home",
    "date": (
        "date gamedate matchdate gameday startdate scheduledate tourneydate utcdate dateutc datetime kickoff "
        "timestamp tstamp playedat playedon createdat createdatseconds timestampseconds datum fecha data "
        "day when played start time"
    ),
    "time": (
        "time gametime starttime kickoff kickofftime ko start startet timeet timeutc utctime hour hora heure "
        "uhrzeit zeit tijd ora horario"
    ),
    "month": "month mes monat mois",
    "year": "year",
    "day_number": "daynum daynumber",
    "week": (
        "week wk weeknumber weeknum scheduleweek matchweek gameweek gw matchday round roundnumber rnd "
        "spieltag jornada journee gameday runde ronde rodada giornata"
    ),
    "season": "season scheduleseason seasonyear year yearid saison temporada",
    "season_id": "seasonid",
    "phase": (
        "seasontype gametype stage phase playoff playoffs isplayoff scheduleplayoff postseason matchtype "
        "stagename phasename roundname type"
    ),
    "competition": "competition comp tournament",
    "score": (
        "score ft finalscore fulltime scoreft final result res ergebnis resultado resultat risultato uitslag "
        "placar marcador wynik vysledek tulos счет"
    ),
    "away_first_score": "awayfirstscore",
    "winner": (
        "winner winningteam sieger gewinner "
        "result ftr res outcome wl wlt wld won win result1 homeresult team1result "
        "player1result whiteresult homewin homewon homewinner teamshomewinner matchwinner winnername "
        "winnerteam 胜方 victor preferred preference choice vote verdict"
    ),
    "loser_name": "loser losingteam lost",
    "margin": "margin homemargin diff scorediff goaldiff pointdiff",
    "draws": "draws ties draw tie drawn winnertie",
    "weight": "weight count freq frequency times votes wins n",
    "venue": (
        "venue location gamelocation loc wloc site homeaway homeoraway ha han at where matchup ishome home"
    ),
    "neutral": "neutral neutralsite neutralvenue isneutral stadiumneutral neutralground neutralfield",
    "game": (
        "gameid matchid fixtureid gameno matchno game match kamp 회차 jogo partido partita spiel partida "
        "partie zapas mecz peli ottelu игра матч 试合 試合 场次 場次 경기"
    ),
    "number": (
        "gameno gamenum gamenumber matchno matchnum matchnumber game match no nr num number n gameid "
        "matchid id"
    ),
    "forfeit": "forfeit forfeited walkover",
    "retired": "retired retirement isretired",
    "overtime": "overtime ot numot extratime aet",
    "shootout": "shootout so penalties pens",
    "status": "status state notes note comment comments remarks remark method decision resulttype",
    "completed": "completed complete finished played isplayed iscompleted isfinished",
    "void": (
        "void voided deleted isdeleted cancelled canceled abandoned invalid deletedat deletedon voidedat "
        "cancelledat canceledat"
    ),
}

# Columns of a file with a row for each entrant of a contest. A word for an entrant may have "name" after it.
PEOPLE = (
    "player driver runner racer rider athlete competitor entrant participant contestant golfer skier "
    "swimmer pilot sailor helm skipper bowler angler climber cyclist rower boat horse dog greyhound "
    "skater jumper shooter archer paddler gymnast triathlete biathlete cuber surfer diver lifter thrower "
    "student pupil speller quizzer speedrunner walker sprinter parkrunner orienteer finisher "
    "schutze hundefuhrer rijder naamrijder usr ign who summoner model classifier algorithm method "
    "agent bot person member user username nickname nick gamertag spieler fahrer joueur pilote coureur "
    "barreur steuermann timonel imbarcazione embarcacion "
    "jugador piloto corredor jogador atleta giocatore pilota speler spiller spelare gracz zawodnik pelaaja "
    "hrac athlet laufer teilnehmer deelnemer renner loper deltaker deltager deltagare løper løber lopare "
    "utøver concurrent participante concorrente corridore ciclista nadador caballo cheval pferd paard "
    "cavallo cavalo hast hest yacht barco bateau boot barca nageur schwimmer nuotatore zwemmer simmare "
    "fahrerin lauferin teilnehmerin spielerin sportler corredora jugadora joueuse kuljettaja urheilija "
    "juoksija forare kører utover pretekar tekmovalec voistleja dalibnieks dalyvis yarısmacı гонщик учасник "
    "运动员 参赛者 车手 球员 ドライバー 参加者 참가자 jezdec zavodnik uczestnik kierowca kilpailija jatekos "
    "versenyzo igrac natjecatelj jucator oyuncu sporcu pemain игрок участник спортсмен пилот гравець "
    "nguoichoi παικτησ αθλητησ ผเลน mangija speletajs zaidejas igralec 名前 氏名 選手 選手名 馬名 姓名 玩家 "
    "选手 昵称 プレイヤー プレイヤー名 "
    "소환사 소환사명 이름 선수 선수명 닉네임 플레이어 마명"
)
_NAME = (
    "name nombre nome nom naam navn namn nimi imie jmeno meno nev ime nume isim nama имя фио hoten ονομα ชอ "
    "vards vardas імя ten"
)
_BOTH_NAMES = (
    "namevorname vornamename nachnamevorname nomprenom prenomnom nometprenom nombreyapellido "
    "nombreyapellidos apellidoynombre apellidosynombre apellidosnombre nombrecompleto nomecompleto "
    "cognomenome nomecognome cognomeenome nomeecognome nazwiskoiimie imieinazwisko nazwiskoimie "
    "prijmeniajmeno jmenoaprijmeni prijmenijmeno imeiprezime prezimeiime adsoyad adısoyadı фамилияимя "
    "имяфамилия lastnamefirstname surnamename namesurname surnameandname nameandsurname"
)
CORRECTED_TIMES = (
    "correctedtime corrected corrtime corr ct adjustedtime handicaptime paxtime berechnetezeit tempscompense "
    "tcompensato tempocompensato tiempocompensado"
)
BY_HANDICAP = "^corr|compens|berechnet"
RACE_FILE = {
    "entrant": f"{PEOPLE} {_NAME} {_BOTH_NAMES} starter team school club country",
    "place": (
        "finishposition finishorder finishingposition finalposition finishpos finishplace finpos "
        "endpos endingpos endposition endingposition finishingplace finishingpos finishingorder finishrank "
        "finalpos finalplacement finalplacing finalplace finalrank raceposition overallplace overallposition "
        "overallrank rankoverall positionfinish placeoverall positionoverall posoverall rankall totalrank "
        "positionorder place placement placing position pos finish fin finished pl fpl pla plc plac rank "
        "ranking rk rnk standing overall platz platzierung rang posicion puesto lugar posicao colocacao "
        "posizione classement plaats positie plass plassering placering plats miejsce msc sija sijoitus koht "
        "pozycja pozice pozicija pozicio pozitie "
        "vieta poradi poradie umisteni misto miesto helyezes hely mce mceopen miejsceopen "
        "mjesto mesto plasman peringkat loc locul hang clasificacion "
        "classificacao classifica posicio arrivee arrivo llegada chegada ordrearrivee posizionefinale "
        "posicionfinal позиция 位次 등수 착순 piazzamento gesamtplatz gesamtrang sıra xephang θεση อนดบ "
        "место місце 順位 着順 名次 排名 순위 classification result raceresult finalresult uitslag resultado "
        "resultat risultato ergebnis runningposition medal medaltype"
    ),
    "time": (
        f"{CORRECTED_TIMES} finishtime finaltime finalstime totaltime racetime officialtime chiptime "
        "overalltime nettime guntime finishedtime finishingtime "
        "elapsedtime timegap actualtime solvetime completiontime time elapsed bestlaptime "
        "laptime bestlap zeit tiempo temps tijd tid czas aika tempoliquido tempobruto nettozeit "
        "bruttozeit endzeit gesamtzeit laufzeit eindtijd sluttid chrono cas vrijeme vreme timp aeg laikas "
        "waktu thoigian время χρονοσ laiks ido час sure เวลา 時間 时间 用时 tempo timeinseconds "
        "durationseconds 成绩 成績 タイム 記録 기록"
    ),
    "score": (
        "finalscore endscore totalscore playerscore score finalpoints endpoints totalpoints "
        "pointtotal pointstotal points pts victorypoints "
        "vp vps total stableford stablefordpoints stablefordpts strokes gross punkte puntos pontos punteggio "
        "punti punten poeng poang wynik pisteet correct correctanswers accuracy acc auc f1 percentage profit "
        "net winnings puntuacion puntaje pontuacao punktzahl gesamtpunkte punkty body bodovi pont pontszam "
        "puncte puan skor punts taskai tocke бали ποντοι poin คะแนน 分數 punktid pins chips summe gesamt "
        "tulos totaal totale totalt điem очки баллы 点数 得点 得分 "
        "素点 分数 ポイント スコア 점수 result"
    ),
    "winner": (
        "winner iswinner won win haswon haswin victory victorious result outcome winloss wl resultado "
        "resultat risultato ergebnis 승패 결과 勝敗 胜负 rezultat eredmeny vysledok vysledek sonuc hasil "
        "результат"
    ),
    "side": "side team teamid teamname teamnumber teamno groupid squadid pair partnership alliance color "
    "colour teamkey teamcode teamlabel teamslug pairid pairkey pairname pairno pairnumber sideid duo equipo "
    "squad alignment allegiance faction equipe squadra mannschaft teamcolor teamcolour hold lag ploeg tym "
    "druzyna joukkue csapat pareja dupla команда сторона 팀 진영 チーム 队伍 阵营 equip voistkond komanda "
    "ekipa echipa ομαδα takım đoi tim ทม 隊伍",
}
# Without Result, which may be anything, and the medals, which few have.
PLACES = frozenset(RACE_FILE["place"].split()) - {"result", "medal", "medaltype"}
# What a side's members may be called, beside the words for any entrant.
MEMBERS = (
    f"{PEOPLE} p name id partner teammate mate attack attacker offense offence off forward striker front "
    "defense defence defender def goalie goalkeeper keeper back left right male female man woman drive reves "
    "present attendee jug jog captain lineup "
    "sturm abwehr tor angriff atk att gk stuermer sturmer torwart vorne hinten "
    "attaque attaquant defenseur gardien ataque defensa delantero portero derecha izquierda attacco "
    "attaccante difesa difensore portiere aanval aanvaller verdediging verdediger voor achter"
)
SIDE_WORDS = (
    "team teams t side sides pair duo couple equipo equipe pareja dupla coppia mannschaft lag squad squadra "
    "faction eq tym hold ploeg druzyna joukkue csapat equip voistkond komanda ekipa echipa ομαδα takım đoi "
    "tim команда 팀 チーム 队伍 隊伍"
)
# Markers of two sides that only columns of members use.
COLOURS = (
    "red blue yellow green black white orange rot blau rouge bleu rojo azul dark light rosso blu rood blauw "
    "vermelho blanco negro bianco nero bibs shirts skins radiant dire"
)
_ORDINALS = (
    "first winner whowon gold champion win erster primero premier primeiro primo eerste nhat",
    "second runnerup silver zweiter segundo deuxieme secondo tweede nhi",
    "third bronze dritter tercero troisieme terceiro terzo derde ba",
    "fourth vierter cuarto quatrieme quarto vierde",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
)
ORDINALS = {word: place for place, words in enumerate(_ORDINALS, 1) for word in words.split()}
# Columns of a file of reviews. Each word may have "id" or "name" after it.
REVIEW_FILE = {
    "user": "user reviewer critic rater voter judge customer member author reader viewer",
    "item": "item movie film product book song album restaurant anime beer wine recipe business title isbn",
    "rating": "rating stars star bookrating reviewscore overall score grade",
}

# Decimal odds for home, draw and away; and moneylines for home and away.
ODDS = (
    *(
        (f"{book}h", f"{book}d", f"{book}a")
        for book in ("b365", "ps", "avg", "bbav", "wh", "bw", "iw", "odds", "avgc")
    ),
    ("homeodds", "drawodds", "awayodds"),
    ("oddshome", "oddsdraw", "oddsaway"),
    ("odds1", "oddsx", "odds2"),
    ("homemoneyline", "drawmoneyline", "awaymoneyline"),
    ("moneylinehome", "moneylinedraw", "moneylineaway"),
    ("homeml", "drawml", "awayml"),
)

SPREADS = (
    "spread spreadline homespread spreadhome pointspread closingspread vegasspread homeline ahh bbahh ahch"
)
EVEN_SPREAD = "^(pk|pick('?em)?|even?)$"

# Files with no header: a pattern for a row, joined by commas, and the headers that it implies.
HEADERLESS = (
    (
        r"\d+,\d{8},\d+,(1|-1|0),\d+,\d+,(1|-1|0),\d+,*",
        ("day", "date", "team1", "venue", "score1", "team2", "venue2", "score2"),
    ),
)

# Columns of a teams file.
TEAM_FILE = {
    "name": "teamname name team fullname school club model player canonical title item driver",
    "id": "teamid id teamabbr abbreviation abbr code itemid movieid playerid driverid",
    "alias": "aliases alias aka alsoknownas othernames spelling teamnamespelling",
    "conference": "conference conf teamconf confabbrev",
    "division": "division div teamdivision",
    "deduction": "deduction deductions deducted pointsdeducted pointsdeduction penalty",
}

# A teams file with no header, as Massey's is: a pattern for a row, and the headers that it implies.
HEADERLESS_TEAMS = (r"(?s)\d+,.*", ("id", "name"))

# Columns of a saved ranking or a poll, and what polls write around a shared place or in place of none.
RANKING_FILE = {
    "team": TEAM_FILE["name"],
    "rank": "rank rk ranking pos position place consensus",
    "rating": "rating elo score",
}
BESIDE_A_PLACE = r"^(t-?|=|#)(?=\d)|(?<=\d)(=|t)$|^(nr|rv)$"

# Columns that tell the regular season from the playoffs.
PLAYOFF_HEADERS = frozenset({"gametype", "seasontype", "playoff", "playoffs", "scheduleplayoff"})

# Columns that may name a table of its own, and the facts about teams that may.
SECTION_HEADERS = "division div divisionname group grp groupname pool section"
TABLE_HEADERS = (
    f"{SECTION_HEADERS} conference league tier flight grade competition comp tournament "
    "event stage phase gruppe grupo groupe girone poule staffel liga"
)
# In such a column, where F is a group and Championship a division.
AFTER_THE_TABLES = (
    r"\b(play[ -]?offs?|post[ -]?season|knock[ -]?outs?|(semi|quarter)?[ -]?finals?|round of \d+)\b"
)
POOL_FACTS = "group pool"

# Columns of a bracket. Kaggle's slots have the last word of the first three, and its seeds are a list.
BESIDE_A_BRACKET = "date|day|time|kickoff|venue|stadium|city|court|table|pitch|region|country|note|tv"
BRACKET_FILE = {
    "match": "match matchid matchno matchnumber game gameid id tie series slot",
    "first": "team1 side1 player1 teama first top home hometeam strongseed",
    "second": "team2 side2 player2 teamb second bottom away awayteam weakseed",
    "round": "round stage roundname",
    "best_of": "bestof games legs",
    "host": "host hosts",
    "neutral": "neutral",
    "reseed": "reseed reseeded",
    "winner": "winner",
    "season": "season year",
    "team": "team teamname teams name player players school club teamid",
    "seed": "seed",
}

# ---- Parts of a header that say what its column is, or is not

# Words that are written without their vowels, as plyr and rnk are; and words that are cut short.
SHORTENED = (
    "player players driver rider runner swimmer athlete horse jockey rank score position finish overall "
    "total event round game match race session tournament winner loser result partner name"
)
# Words that are known with a slip of the keys, as Postion is; and slips that are words of their own.
MISTYPED = "player driver runner athlete position placement finish score points result winner"
NOT_SLIPS = frozenset({"payer", "drier", "pints", "sore"})
SHORT_WORDS = {
    short: word
    for word, shorts in {
        "name": "nm",
        "year": "yr",
        "overall": "ovr oa ovl",
        "total": "tot ges",
        "rank": "rg",
        "classement": "clas",
        "colocacao": "coloc",
        "place": "placed",
        "athlete": "ath athl",
        "driver": "drv",
        "session": "sess",
        "tournament": "tourn tourney",
        "position": "posn po",
        "category": "ag",
    }.items()
    for short in shorts.split()
}
# Words that add nothing to a header, and those that show a time.
IDLE_WORDS = frozenset(
    {"amount", "disp", "display", "text", "str", "value", "list", "the", "of", "in", "mm", "ss", "hh"}
)
CLOCK_UNITS = ("days", "h|hrs?|hours?", "min(ute)?s?", "sec(ond)?s?")
TIME_UNITS = frozenset({"s", "sec", "secs", "seconds", "ms", "millis"})

SETS = "set|game|frame|leg|satz|manche"
SET_NUMBERS = frozenset(
    {"set", "setno", "setnr", "setnum", "setnumber", "setindex", "numeroset", "satz", "satznr"}
)
PART_NUMBERS = SET_NUMBERS | {
    word + end
    for word in ("hand", "deal", "end", "inning", "quarter", "mano")
    for end in ("", "no", "num", "number")
}
SHOOTOUT_HEADER = (
    r"pen(s|alt|$|\d|score|home|away|goal)|shootout|^scorep$|"
    r"^(home|away|score)?(pk|so|pso)(s|win)?(\d|home|away|score)?$"
)
ATTEMPTS = "taken|attempt|miss|saved|conceded"
OVERTIME_HEADER = r"extratime|overtime|aet|^(home|away|score)?(et|ot)(\d|home|away|score|goals)?$"
REMARK_HEADER = "status|method|termination|remark|comment|reason|result(text|desc|summary|note)"
GAME_IDS = "(game|match|fixture)(id|url)|(boxscore)?(link|url)|id(game|match|partid[ao])"
BOX_SCORE_PLAYERS = "(player|athlete|batter|(goal)?scorer|spieler|jugador|jogador|joueur)(name|id)?"
SIDE_IDS = "id[12ab]?$|^id.|^(ind|individual|player|team|subject)[12ab]$"
WINNERS = (
    "win|won|wentout|last(one|man)?standing|"
    "victor|sieger|ganador|vencedor|vainqueur|gagnant|vincitor|vin[dn][ae]r|vitez|zwyciez|"
    "voittaj|"
    "gyoztes|kazanan|pobjedni|pemenang|победител|胜[方者]|勝者|승자|勝方|guanyador|voitja|uzvaret|nugaleto|"
    "vitaz|zmagoval|castigat|переможець|νικητ|ผชนะ"
)
LOSERS = "loo?s[est]|def(eated)?$|beaten|verlie[rz]er|perd|^ta[bp]er|forlorar|przegran|porazen|haviaj|veszte"
SCORE_WORDS = (
    "score|goal|gol|point|pts|punt|punkt|pont|skor|tore|buts|maal|doelp|bramk|reti|runs|result|wynik|"
    "placar|marcador|endstand|frames|legs|sets|games"
)
LARGE_SCORES = "tota|pts|point|punt|punkt|pont|score|endstand"
# With one of these, a word for a score is about a part of it, or a forecast.
PART_WORDS = (
    r"half|^ht|ht[12ab]?$|(score|goals)ht|hz|1st|2nd|first|second|q\d|quarter|period|inning|pen|shoot|"
    "extra|overtime|expect|xg|own|field|attempt|three|avg|mean|per|season|pre|last|elo|rank|table"
)
# Statistics of the play, which are never guessed to be its score.
NOT_SCORES = (
    r"xg|expect|avg|mean|pct|percent|shot|corner|foul|card|possession|attempt|yard|assist|q\d|[12]h|h[12]|"
    "half|quarter|period"
)
# Figures that are not about the play, or in which more is not better.
NOT_RESULTS = (
    r"(^|home|away|team|player|match|game|\d)id\d?$|^age|age\d?$|rank|seed|^elo|elo\d?$|rating|odds|prob|"
    r"court|table|pitch|board|^field|lane|attend|crowd|height|weight|record|pred|season|round|week|rest|"
    r"spread|^time(?![12ab](gol|p))|(?<!full)time$|^place|place\d?$|^pos(ition)?\d?$|stroke|conced|against|"
    "allowed|error|fault|draw|^tie|^(race|heat|game|match|car|bib|shirt|jersey)(no|nr|num|number)$|"
    "displayorder|sectional"
)
# Paired columns that are ids, prices or forecasts, and so not statistics of a game.
NOT_STATS = (
    r"odds|(over|under)\d|moneyline|^ml$|ah$|prob|elo|id$|rank|seed|^rest$|pct$|^season|date|^min$|available"
)
NOT_NAMES = "rank|seed|result|record|url|href|link"
# What a side plays with. Two such columns are the sides only where no others could be.
EQUIPMENT = "colou?r|pick$|deck|char|hero|champ|civ|faction|race|army|weapon|class"
NOT_GAME_DATES = "birth|born|dob|updated|modifi|scraped|joined|retrieved"
# Of a contest, or else of an entrant: a year at school or of birth, left or right, and a date of entry.
MAYBE_PERSONAL = "^(year|hand)$|regist|signup|enrol|expir"
# Columns that pick one of the two sides for some other reason.
NOT_WINNERS = (
    "toss|serv|first|half|home|host|fav|pick|pred|expect|odds|los[est]|white|break|start|venue|^ht|"
    r"(set|game|map|round)\d"
)
SIDE_PRIZES = "fastest|pole|quali|toss|bounty"
# Columns of further names that did play, and that did not.
PARTNERS = (
    "partner|teammate|companer|partenaire|coequipier|compagno|parceir|mitspieler|makker|medspel|spoluhr|"
    "suigra|soigral|paarilin|partener|партнер"
)
SECOND_SEATS = (
    "crew|passenger|brake(wo)?man|codriver|copilot[aeo]?|navigator|beifahrer|vorschoter|equipier|tripulante"
)
HELPERS = (
    "referee|umpire|mvp|[mp]otm|dealer|organi[sz]er|scorekeep|(enter|submitt|report|creat|add|logg)edby|"
    "dropout|spectator|rsvp|timekeep|(pick|chose|knockedout|eliminat|kill)(ed|n)?by|"
    "^best.*(player|rider|driver)$|rest(ing|ed)|sitting|s(its?|at)out|bench(?!mark)|absent|waiting|(not|didnt)play"
)
OFFICIALS = (
    f"{HELPERS}|ref|(?<!j)ump|judge|official|arbit|schied|duty|work|scorer|report|(?<!c)enter|submit|bye|"
    "host|venue|city|country|place|site|location|next|assist|viewer|bench|^late|witness"
)

# Columns that tell one contest from another.
CONTEST_HEADER = (
    "(game|match|race|event|heat|round|run|session|contest|tournament|stage|leg|table|court|hanchan|lobby|"
    "play|hand|track|venue|parkrun|racecourse|course|route|dist(ance)?|km|strecke|circuit|layout|map|dataset|"
    "task|benchmark|meet|regatta|grandprix|gp|season|year|week|wk|gameweek|gw|day|cup|competition|spiel|"
    "rennen|runde|partie?|partida|carrera|corrida|ronda|etapa|etappe|gara|manche|scene|discipline|stroke|"
    "fixture|"
    "puzzle|quiz|circuito|percorso|lauf|afstand|problem|partido|partita|jogo|juego|torneo|torneio|turnier|"
    "tournoi|prueba|prova|epreuve|wedstrijd|spel|kamp|zavod|zapas|mecz|wyscig|staza|utrka|verseny|kisa|игра|"
    "гонка|этап|gra|hra|igra|peli|oyun|zaidimas|spele|jatek|гра|pertandingan|παιχνιδι|เกม|"
    "cursa|lopp|løp|løb|kilpailu|voistlus|sacensibas|varzybos|preteky|tekma|забіг|yarıs|lomba|αγωνασ|場次|"
    "比賽|試合|レース|대회)(id|key|no|nr|num|number|name|title|type|code|index|idx|(unique|u?u|gu)id|ref|"
    "desc|year|url|slug)?|id(game|race|match|partida)|.*date|datum|fecha|data|night|giornata|jornada|rodada|"
    "日付|日期|场次|比赛|半荘|(試合|レース)(no|番号|id)|joc|mang|tran|dato|dia|paiva|дата|날짜|kuupaev|"
    "datums|tarih|ngay|tanggal|ημερομηνια|วนท|(경기|게임)(번호|id)?"
)
CONTEST_TITLES = r"^(game|match|race|heat|round|stage|week|event|session)[ _#-]*\d|\b(cup|gp|prix|open)\b"
HEADINGS = r"(game|match|race|heat|round|stage|week|day|night|event|spiel|runde|partie|partida) ?#?\d+:?"
CONTEST_LABELS = f"{HEADINGS}|(court|table|lobby|flight|tisch|mesa|pista|cancha|quadra|campo) ?#?\\d+"
GAME_LISTS = "matches|games|rounds|courts|races|partidos|partidas|jogos|partite|spiele|matchs|wedstrijden"
# Lists of some of a game's players; and sheets and lists that are no games where they stand beside some.
CREDIT_LISTS = "(goal)?scorers|assists"
INCIDENT_LISTS = (
    "goals|gols|goles|cards|bookings|substitutions|incidents|transactions|payments|transfers|settlements|"
    "debts"
)
SUMMARY_SHEETS = (
    "standing|leaderboard|rank|rating|^elo|table$|summary|overview|dashboard|stat(s|isti)|helper|setting|"
    "config|readme|classif|clasif|tabla|tabell|rangl|classement"
)
SUMMARY_LISTS = "standings|leaderboard|(league)?table|rankings?|players|drivers|classifica|tabla|tabelle"
HISTORIES = "rating|elo|history|goal|event|stat|log|bet|vote|comment"
SELECTIONS = (
    "recent|last|latest|derni|ultim|best|top|feature|upcoming|next|pending|live|current|active|schedul|"
    "delet|archiv|backup|old|test|rank|stand|stat|rating|elo|player|team"
)
BEFORE_A_RACE = (
    "(open|lone|sprint)?(quali(fy(ing)?|fication)?|(free)?practice)[1-4]?(results)?|(starting)?grid|fp[1-4]|"
    "warmup|wup"
)
SESSION_CODES = "s?q[1-3]?|[fp]?p[1-4]?|ss|sprintshootout"
THE_RACE = "(main|feature|sprint)?race[1-4]?|rac|r|grandprix"
SESSION_HEADER = "session|type$|^(phase|stage|segment|heat|event)(name)?$"
# A JSON object with a figure for each way of scoring.
SCORE_SHEETS = "scores?|scoring|points|vps?"
NOT_WAYS_OF_SCORING = (
    "total|sum|final|official|net|gross|result|adjusted|raw|before|after|old|new|previous|current|change|delta|"
    "elo|rating|rank|avg|average|mean|best|worst|min|max|par|front|back|\\d+"
)
# Keys under which a database puts all of a record's fields.
WRAPPERS = frozenset({"fields", "attributes", "data"})
# In JSON, lists that hold a contest's entrants, a side's members, or a figure for each.
ENTRANT_LISTS = (
    "lobby|present|attendees|agents|bots|drivers|racers|runners|entrants|(points|scores?)(by|per)[a-z]+|"
    "(team|side|red|blue|home|away|white|black|winning|losing)?(team)?[12ab]?(players?|members)?|teams|"
    "winners|losers|participants|rankings?|ranks|classification|(finish(ing)?)?order|standings|results|times|"
    "(final|total|player)?(scores|points)|pts|vps|totals|places|placements|positions"
)
SET_LISTS = "sets?|(set|game)?scores?|games|resultado|risultato|parciales|sa?e?tze|saet|sety"
ROSTERS = "players|members|lineup|roster|squad|jugadores|jogadores|giocatori|joueurs|spelers"
# After "team" in a JSON key, as in team_scores.
NOT_TEAM_LABELS = f".*({ROSTERS}|{SCORE_WORDS}|name|id|stat|colou?r|rank|rating|elo|pick|ban)s?|s?"
_WINNER_WORD = "|".join(word for word in SIDES["winner"][0].split() if word not in ("w", "win", "won"))
_SIDE_WORD = "|".join(SIDE_WORDS.split())
_SIDE_MARKS = [
    word
    for words in (*SIDES["home"], *SIDES["winner"], *SIDES["left"], COLOURS)
    for word in words.split()
    if len(word) > 2
]
SIDE_KEYS = (
    f"(({_SIDE_WORD})?([12ab]|one|two)|({_SIDE_WORD})?({'|'.join(_SIDE_MARKS)})(s|{_SIDE_WORD})?)({ROSTERS})?"
)
WHOLE_NAMES = (
    f"fullname name displayname namedisplay nickname nick player username ign apodo {_NAME} summoner "
    "summonername gamertag personaname"
)
ENTRANT_IDS = f"({'|'.join(PEOPLE.split())})(id|code|url)|licen[cs]e(no|nr|number)?|uciid|fiscode"
START_NUMBERS = (
    "bib(no|nr|num|number)?|(start|sail|runner|rider|athlete|competitor)(no|nr|num|number|nummer)|st?nr|"
    "dorsal|(n|no|numero)?(de)?dossard|pettorale|numerstartowy|startovnicislo|rugnummer|(стартовыи)?номер|"
    "ゼッケン|馬番|号码布|배번"
)
HANDLES = "(steam|discord|ingame|riot(idgame)?|epic|psn|xbox|slack|twitch|persona)(nick|user|tag)?(name)?"
SHORT_NAMES = "(driver|rider|player)?(abbr(ev(iation)?)?|code|initials|ref)"
BEFORE_A_NAME_PART = "driver|player|rider|athlete|runner"
# Words for a given name, and for a surname.
NAME_PARTS = (
    "firstname namefirst first forename givenname fname fn vorname prenom voornaam fornavn fornamn etunimi "
    "eesnimi keresztnev prenume",
    "lastname namelast last surname familyname secondname lname ln nachname nom achternaam etternavn "
    "efternavn efternamn apellido apellidos cognome cognoms sobrenome sukunimi perenimi nazwisko prijmeni "
    "priezvisko vezeteknev prezime priimek soyad фамилия",
)
# Beside a surname this is the given name, and beside a given name the surname.
EITHER_NAME = frozenset(_NAME.split())
NAMES_OF_THINGS = EITHER_NAME | {"название", "назва", "nazwa", "nazev", "naziv"}
_LINKING_WORDS = "of the de del della di du da do des der la l"
NAME_OF = NAMES_OF_THINGS.union(_LINKING_WORDS.split())
RACE_COLUMN = (
    "(r|race|round|rd|game|g|heat|event|stage|week|wk|gw|run|day|manche|lauf|map|moto|course|regat+a|"
    "wettfahrt|wf|rennen|runde|ronde|ronda|prova|prueba|carrera|corrida|gara|etap+[ae]?|tappa|wedstrijd|lopp|"
    r"løp|løb|wyscig|zavod|этап|гонка)\d{1,3}"
)
SCORE_IN_A_GAME = (
    r"(score|points|pts)?(game|week|wk|gw|race|event|task|match|quiz|challenge|tournament)\d{1,3}"
    "(score|points|pts)?"
)
PLACE_IN_A_RACE = (
    f"{RACE_COLUMN}[a-z]*(place|pos|position|rank|finish)|(place|pos|position|rank|finish){RACE_COLUMN}"
)
YEARS = r"(19|20)\d\d"
LAST_PLACE = ("last", "lastplace", "letzter", "dernier", "ultimo", "laatste", "bet")
SEXES = "gender|sex[eo]?|geschlecht|genero"
# Columns whose entrants race apart.
FLEETS = "fleet|division|class|category|cat|event|group|flight|gender|sex|series|season|year"
NOT_CONTESTS = "rank|^rk|pos$|position|place|total|points|pts|^net|best|worst|^no$|number|id$|seed|grid"
FIELD_HEADER = (
    "(player|participant|entrant|driver|racer|attendee)(s|list|names)|scores|points|present|people|names|"
    "whoplayed|jugadores|participantes|jogadores|giocatori|joueurs|spelers|gracze|pelaajat|игроки"
)
ORDER_HEADER = (
    "(finish(ing)?|final|player)?"
    "(order|rankings?|classification|results?|standings|placements?|placings|podium|outcome)"
)
KNOCKED_OUT = "(elimination|knockout|bust)(order)?s?|eliminated|knockedout"
# Columns that count from 1 again and again, and are no places.
COUNTERS = (
    "seat|lane|^peg|ord(er|re|en|ine|em)|reihenfolge|turn|grid|start|seed|slot|pick|board|table|round|lap|"
    "set|game|frame|week|inning|hole|id|no|^num|number$|^nr$|番|box|stall|draw|barrier|^gate|"
    "^post(pos|$)|^pp$|^(leg|stage|section|heat|attempt)s?$|^bib|saddle|cloth|corde|^car$"
)
# A table before or after a contest, a forecast, and an order in which the first is the worst.
NOT_OUTCOMES = "before|after|predict|forecast|projec|elimin|bust|knock"
# Words of a longer header, which has spaces between them here. These make it no result of the whole contest.
NOT_FINISHES = (
    r"gender|sex|division|\bcat|\bage|class(?!em|if)|group|half|split|\bkm|\dk|pace|\blap|sector|grid|"
    r"qual|start|seed|seat|prev|\bpre|last|avg|mean|\bper\b|cum|season|career|champ|standing|expect|odds|"
    r"\b(reale?|reel|elapsed|line hono)|"
    r"swim|bike|check ?in|\brun (rank|pl|pos)|\btimes\b|highest|remaining|\bleft|\bflight|master|"
    rf"{NOT_OUTCOMES}|bonus|diff|\bchange|\bdelta|gained|lowest|elo|rating|best|worst|\btod\b|clock|of day|"
    r"\b(post|gate|lane|turn|draft|draw|stall|running|world)\b|avversari|conced|allowed|penalt"
)
FINISHING_PLACES = "(finish(ing)?|final|overall|race)?(place|placing|placement|pos|position)"
PLAINLY_PLACES = "plac|platz|finish|final|overall"
RACE_SCORE_WORDS = (
    r"score|point|\bpts|\bpkt|punkt|punt[ieou]|\bpont|\bvps?\b|\bgoals?\b|\bgol(e?s)?\b|\btore\b"
)
FINISH_WORDS = (
    "finish|final|total|official|overall|result|net|chip|gun|time|tiempo|temp|zeit|tid|tijd|aika|czas"
)
WINNINGS = "(net|total)?(profit|winnings|gain|pnl|roi)(and)?(loss)?|pl"
STAKES, RETURNS = "(total)?buyins?(amount|total)?", "(total)?(cash(ed)?|buy)out(amount|total)?"
FINISH_REMARKS = "note|time|retired|result|pos|place|out|mark|score|total|topar|gap|finals"
STATUS_HEADER = "(race|finish(er)?|result|run)?(status|verdict)|lastcheckpoint"
FAULT_CODES = "(dq|dsq|dnf)(code|reason)|error(message|msg)?|(exit|return)code|classifier"
# Lists beside the results.
ALSO_RANS = ("others", "otherplayers", "rest", "alsoran", "alsorans", "alsoplayed", "unplaced")
NON_FINISHERS = ("dnf", "dnfs", "didnotfinish", "retired", "retirements", "dsq", "dq", "disqualified")
# Columns of yes and no.
NOT_STARTED_FLAGS = "dns|scratched|didnotstart"
FINISHED_FLAGS = "finished|finisher|completed?|valid(lap|run)?|made(the)?cut|correct|passed|success"
NOT_FINISHED_FLAGS = "dnf|dq|dsq|disq(ualified)?|retired|didnotfinish|invalid|mispunch|resigned|timeout"
STARTING_PRICES = "(win|final)?odds|sp|startingprice|単勝"
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1.0, "sec": 1.0, "min": 60.0}
# What rows may be grouped by, though more of it is no better.
NOT_PROGRESS = (
    "(^|[^t])age|year|yb|yob|born|wave|class|cat|div|group|heat|bib|id$|no$|nr$|num|start|handicap|hcp|"
    "rating|min|sec|hour"
)
STARTS = (
    "(wave)?(start|begin)(time|ed|zeit|tid|tijd)?|wave(time)?|(time|check)in|(horade?|heurede)?(salida|"
    "depart|largada)"
)
ENDS = "^(end|finish|stop|ziel|slut|eind)|out$"
DISTANCES = "(total)?(dist(ance)?|km|miles|met(er|re)s)(km|m|mi|run|covered)?"
PENALTIES = (
    "(total|time|jumping)?(pen(alty|alties)?|faults|cones|touches|knocked|knockdowns)"
    "(s|secs?|seconds|time|pts|points)?"
)
TIEBREAKS = "tiebreak|shootoff|playoff|jumpoff|countback"
UNWANTED_PARTS = r"pen(alt(y|ies))?$|faults$|^(moto|runner|scorer)\d$"
HEAD_STARTS = "(time|start)?(handicap|hcp|hcap|offset|allowance|delay|headstart)"
WITH_PENALTIES = "total|final|official|net|result|adj"
GAPS = "gap(toleader|towinner)?|(time)?behind"
LAPS = "(race)?laps(comp(leted)?|done|run)?|completedlaps|lapcount|runden|vueltas|voltas|giri|okrazenia"
# Headers that a ranking has and a race's results have not, and the other way round.
SIGNS_OF_A_RANKING = "(point|pts)(?!s?(awarded|earned))|change|move|prize|prev|tourn|earning"
SIGNS_OF_A_RACE = (
    f"{START_NUMBERS}|grid(pos(ition)?)?|start(ing)?pos(ition)?|interval|lane|(best|fastest)laptime"
)
TASKS_DONE = (
    "(puzzles|problems|tasks|num)?solved|(puzzles|problems|tasks|stages)(completed|done)|"
    "(controls|checkpoints|cps|loops|obstacles|pieces)(found|visited|cleared|completed|done|placed)?"
)
# Beside one of these, a model is a vehicle and no entrant.
MAKERS = "make|maker|manufacturer|brand|marque|marca|hersteller|constructor"
# Headers that may be over a time or a count of strokes as well as over a score.
ANY_RESULT = frozenset({"result", "tulos", "wynik"})
# Headers of which more is surely better, or nearly so.
AWARDS = "stableford|point|pts|vp|punkt|punt|pont|profit|winnings|chips|accuracy"
NOTES = "(note|comment|remark)s?"
# An entrant's turn or station, and the laps after which the places are not yet the result.
WITHIN_A_CONTEST = "order|post|peg|lane|seat|draw|grid|lap(no|number)?"
NOT_PEOPLE = f"{OFFICIALS}|town|resid|state|nation|club|team|school|coach|note|comment|remark|status"
# Columns that name a part of a contest, and those that number one game.
WAYPOINTS = "(lap|checkpoint|cp)(no|nr|num|number|name)?"
ROUNDS_OF_A_GAME = (
    "(round|hand|turn|deal|end|frame|runde|ronda|mano|manche)(no|nr|num|number|id)?|(scor(e|ing))?category"
)
HOLE_NUMBERS = "hole(no|nr|num|number)?"
ONE_GAME = "(game|match|play|spiel|partida|partie)(id|no|nr|num|number)?|quiz(id|no|date|night)?"
ROW_NUMBERS = "index|idx|unnamed|^(row|line|seq|serial|sn|sl|sr|n|nr|num|number)$"
NAME_WORDS = "name|nombre|^nom|runner|player|driver"
NUMBERED_CONTEST = "(race|round|gp|grandprix|stage|event)(no|nr|num|number)?"
DURATIONS = "seconds|minutes|^[a-z]*time|duration"
LOWER_IS_BETTER = (
    "stroke|schlage|golpes|mistakes|gross|(to|over|vs)par|error|loss|rmse|mae|mse|fault|^guesses|"
    f"(penalty|section)(points|pts)|{DURATIONS}"
)
UNWANTED_POINTS = (
    r"\b(lost|deaths|behind|negativ\w*|dropped|deducted|demerits?|brier)\b|\b(minus|straf|fehler|malus|"
    "gegen[tp])"
)
ENDURANCE = r"\b(surviv\w+|alive|lasted|endurance|held|hold|(hang|air)(time)?|plank|aloft)\b"
DEGREES = "(high|long|larg|bigg)(er|est)?|more|most", "(low|few|short|small)(er|est)?|less|least"
LOW_SCORING_GAMES = (
    "hearts|.*golf|wordle|skyjo|cabo|nothanks|6nimmt|take[56]|phase10|fivecrowns|"
    "mexicantrain|yaniv|hornochsen|llama|lama"
)
# Headers, and then the labels below them of contests that more wins, and of those that less does.
GAMES_BY_WAY = (
    "(board|card)?game(name|title|type|played)?|spiel|jeu|juego|sport|activity|venue|competition|format",
    ".*stableford.*",
    LOW_SCORING_GAMES,
)
EVENTS_BY_WAY = (
    "event(name)?|discipline",
    "(.*men|.*mens|boys|girls)?((long|high|triple)jump|shot(put)?|(discus|javelin|hammer)(throw)?|polevault|"
    "plank|deadhang)",
    r"(.*men|.*mens|boys|girls)?(4x)?\d{2,5}(m|y|yd)(hurdles|h|relay|dash|free.*|back.*|breast.*|fly|im)?",
)
MEASURES_BY_WAY = (
    ("metric(name)?", "(?!)", f"(test|val|mean)?({LOWER_IS_BETTER})|logloss|perplexity|latency|wer"),
    ("(score)?units?", "(?!)", "(ns|us|μs|ms|s|sec|seconds)(op)?"),
    ("higherisbetter", "true|yes|1", "false|no|0"),
    ("lowerisbetter|low(est)?wins", "false|no|0", "true|yes|1"),
)
NOT_ENTRANTS = (
    "id no nr index unnamed sum avg average mean check players length duration buyin pot par away open close "
    "dauer duracion duree generations bank slope rating rake kitty wordle handicap high low volume court "
    "pitch lap laps rounds turns hands temp temperature wind humidity attendance cost fee stake stakes "
    "mins minutes hours secs seconds"
)
SAILING_HEADER = "helm(sman)?(name)?|sail(no|nr|num|number)|py"
# A boat's time is multiplied by its handicap, to this power.
HANDICAP_POWERS = dict.fromkeys(("py", "pn", "yardstick"), -1.0) | dict.fromkeys(("tcf", "tcc"), 1.0)
BOATS_HANDICAPS = "phrf handicap hcap"
HOLE_COUNTS, NINES = "holes(played)?|thru", "(front|back)(9|nine)?|out|in"
HOLE = r"(hole|h)\d\d?"
GOLF_HEADER = (
    "(hole|h)(0?9|18)|par|topar|strokes|putts|birdies|bogeys|golfer|(front|back)(9|nine)|madecut|"
    f"{HOLE_COUNTS}"
)
WINNING_SIDE = (
    f"(game|match|race|{_SIDE_WORD})?(vindende|{_WINNER_WORD})({_SIDE_WORD}|player|name)?(id|name)?"
    f"|({_SIDE_WORD})(that|who)won"
)
APPEARANCES = (
    "gp|mp|pj|pld|caps|apps|appearances|(total)?(games|matches)(played)?|played|starts|"
    "(nb|num)?tourn(aments|ois)(played)?"
)
# In the header of a second table, these show that it has results too, and that it has none.
SIGNS_OF_CONTESTS = "date|day|game|match|race|heat|opp(onent)?s?|winner|home|away|result|vs?"
STANDINGS_TITLE = (
    "(overall|season|league|championship|series|current|drivers?|players?)*standings|"
    "(season|league|championship|series)(table|totals?|points|leaderboard)"
)
ASIDES = "incidente?|vorfall|infringement|offence|volunteers?|officials?"
HONOURS = (
    "(gold|silver|bronze)(medals?)?|podiums|poles|titles|victories|titulos|vitorias|victorias|victoires|vittorie|siege|"
    "podios|podi|corridas|carreras"
)
TALLY_HEADER = "w|l|d|p|gp|pld|played|games|wins|won|losses|lost|draws|drawn|gd|races|starts|matches"

# ---- Cells

# In place of a finish.
NOT_STARTED = (
    "dns ?[1-4]?|dnc|dnp|dna|dnq|dnpq|dnr|ns|non[ -]?(runner|starter)|w[vx](-a)?|wxnr|t?np|abs(ent)?|"
    "ood|duty|scr(atch(ed)?)?|no[ -]?show|not[ _]?started|除外?|取消?|欠場|欠|기권|未出发|н/?[ся]|"
    "не старт(\\.|овала?)|"
    r"(ej|ikke) start(at|et)?|ei (lähtenyt|startannut)|n\.? ?ang\.?|nicht (gestartet|angetreten|am start)|"
    "niet gestart|non[ -]part(it[oa]|ante?)|no presentad[oa]|ausente|assente|nie wystartowała?|nestartovala?|"
    "did ?not ?(start|play|compete|race|attend|qualify|prequalify)"
)
NOT_QUALIFIED = "dnp?q|qualify"
NOT_FINISHED = (
    r"(dnf|dsq|dq) ?[1-4]?|disq(ualified|\.)?|r|ret(ired|\.)?|rtd|nc|not classified|did ?not ?finish|w/?d|"
    "wdn|withdr[ae]wn?|mc|mdf|cut|ocs|bfd|ufd|nsc|dne|raf|otl|oot|ex|out|ab|abd|abandon(ed)?|crash(ed)?|"
    "accident|elim(inated)?|fail(ed)?|pu|pulled up|ur|unseated( rider)?|fe|fell|bd|brought down|su|ro|"
    "drop(ped)?( out)?|pulled|missed (the )?cut(-?off)?|missing ?punch|ftq|(time|mem) ?out|error|rejected|"
    "nm|nh|tov|lap(ped)?|mp|mispunch|hd|hors d[eé]lais?|aufg(egeben|\\.)?|fehlst(empel|\\.)?|brutt|udg(\\.|"
    "ået)?|"
    r"rit(irat[oa]|\.)?|utg(\.|ått)?|felst(\.|ämplad)?|ej godk(\.|änd)?|br(öt|utit)|kesk(\.|eytti)?|"
    r"dis|hyl(\.|ätty)?|dis[kq](\.|ad|et|valifi\w+|ualifi\w+)?|d[ae]s?cl?a[sl]s?ific\w+|"
    r"squal(\.|ificat[oa])?|"
    "retirad[oa]|abandon[oóé]u?|opgave|uitgevallen|ausgeschieden|dai|nie ukończyła?|nedokončila?|"
    "nedojela?|feladta|"
    "forfeit(ed)?|not[ _]?finished|с(ош[её]л|ошла|ход|нята?)|дискв\\.?|中止?|失格?|"
    "(途中)?棄権|リタイア|退赛|실격"
)
# In place of a place, for a guest whose result does not count.
OUT_OF_COMPETITION = (
    r"h\.?c\.?|ooc|hors concours|out of competition|exh(ibition)?|open|a\.? ?k\.?|au(ss|ß)er konkurrenz|"
    r"m[bs]|fuera de concurso|fuori gara|в/?к|オープン"
)
ORDINAL_FIGURE = r"\d+(st|nd|rd|th|[º°ª])"
MEDAL_SIGNS = {"🥇": 1, "🥈": 2, "🥉": 3}
ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX"
SAME_TIME = ("s.t.", "s.t", "st", "m.t.", "z.t.", ",,", "''", '"')
SHORT_STATUSES = ("DQ", "dq", "MP", "mp", "WD", "wd")
# Statuses that say a time stands, and others that do not take it away.
FINISHED = "ok|fin(ish(ed|er)?)?|completed?|running|classified|done|ac|accepted|verified|success|(un)?sat"
NO_FAULT = r"(un)?official|provisional|winner|q|qualified|[ps]b|new|lapped|\+? ?\d+ laps?|pen(alty)?|optimal"
# After a sailor's points, which stand: redress, an average, or a penalty.
AWARDED_POINTS = "rdg[a-c]?|avg|scp|zfp|dpi|stp|arb|tle"
# Among places, F is for a horse that fell, or a car that failed to qualify and so ran no laps.
FELL_OR_FAILED = "f"
# Ergast's other letters: withdrew; disqualified, excluded, not classified.
NOT_STARTED_LETTERS, NOT_FINISHED_LETTERS = ("w",), ("d", "e", FELL_OR_FAILED, "n")
ANDS = "y e et und og och en ja i a и és ve"
# Between the members of a side.
BETWEEN_MEMBERS = (
    r" w/ |[/／]",
    r"[&＆]",
    r"[+＋]",
    r" (?:and|with) ",
    r"[;|、•·]",
    f" (?:{ANDS.replace(' ', '|')}|x|n) ",
    r",(?: and )?",
    "-",
    r"[–—:\\，・]",
    "_",
    "[\u2600-\u27bf\U0001f300-\U0001faff\u200d\ufe0f]+",  # emoji
)

BLANK = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "---", "?", "tbd", "tba", r"\n", r"\\n"}
)
EMPTY_SEAT = (
    r"[-_.?/\\*–—×]+|[(\[<]?(x+|0|-1|#?n/?a|none|nil|null|false|undefined|empty|blank|vacant|nobody|no ?one|"
    r"solo|singles?|bye|keine?r?|niemand|nadie|ninguno|personne|aucun|nessuno|ingen|нет|なし|无|없음)[)\]>]?"
)
UNKNOWN_ENTRANTS = frozenset({"unknown", "(unknown)", "unknown runner", "unknown athlete", "anonymous"})
NO_DATE = frozenset({"tbc", "postponed", "nat", "unknown", "date unknown", "unknown date", "undated"})
SINGLES_GAME = frozenset({"singles", "single", "1v1", "einzel", "simple", "individual"})
# Among figures, for one who was away.
CROSSES = ("x", "X", "away", "Away", "sick", "Sick")
TICKS = frozenset({"✓", "✔", "✔\ufe0f", "✅", "☑", "○", "〇"})
_YES = "1 1.0 true t yes y x wahr vrai verdadero vero ja oui sí sì si sim tak да"
_NO = "0 0.0 false f no n falsch faux falso nein nee nej nei non não nao nie нет ✗ ✘ ❌ ×"
YES, NO = frozenset(_YES.split()) | TICKS, frozenset(_NO.split())

# A postponed game with a score was made up later, but these do not stay once a game is over.
YET_TO_COME = "scheduled|timed|upcoming|pending|unplayed|not[ _](yet )?(played|started)"
# These mean as much only beside a word such as completed. An active game may be one that was not deleted.
STILL_OPEN = "active|started|playing|disputed|unconfirmed|draft"
STRUCK_OUT = "deleted|rejected|declined|discarded|reverted|aborted"
COOPERATIVE = "coop|cooperative?|cooperativo|kooperativ"
# Beside each entrant's figure, below the results.
SUMMARY_ROWS = (
    r"(# ?(of )?|no\.? of |number of )?((total|net|avg\.?|average|mean|best|worst|high(est)?|low(est)?|"
    "current|overall|final|biggest|longest|win(ning)?|games?|nights?|times) ?){0,3}"
    "(wins?|won|loss(es)?|played|games|starts|podiums|rate|ratio|percent(age)?|%|net|profit|balance|points|"
    "pts|score|place|position|finish|rank(ing)?|rating|elo|streak|(?<=st )night|best|worst|median|min|max|"
    r"count|st(d|andard)\.? ?dev(iation)?)( ?%| per game)?:?"
)
# What may stand in place of a result.
STATUSES = {
    "UNPLAYED": (
        r"p ?- ?p|pp?|ppd\.?|post(p(oned|\.)?)?|"
        r"aplazad[oa]|pendiente|pospuesto|adiad[oa]|pendente|report[eé]|rinviat[oa]|verschoben|verlegt|uitgesteld|"
        r"rescheduled|v|vs\.?|[-_?.x]{1,2} ?[-:] ?[-_?.x]{1,2}|-{3,}|"
        "scheduled|timed|upcoming|pending|tbc|unp(layed)?|yet to play|ytp|no decision yet|"
        "not (yet )?(played|started)( yet)?|preview"
    ),
    "CANCELLED": (
        r"c ?- ?c|a ?- ?a|canc(ell?ed|\.)?|c|abd\.?|aban(d|doned)?\.?|void(ed)?|annulled|n/?c|n/?r|"
        "ncnc|double loss|"
        "no[ _-]?(contest|result)|not (tracked|recorded|counted)|rain(ed)?[ -]?out|abgesagt|abgebrochen|"
        "annul[eé]|anulado|cancelado|suspendido|annullata|sospesa|cnc|could not continue"
    ),
    "UNDER_WAY": r"[io]n[ _](progress|play)|live|half[ -]?time|paused|suspended|unfinished|ongoing|^\*$",
    "FORFEIT": "f",
    "DOUBLE_FORFEIT": "(double|mutual|both) (forfeit(ed)?|default|walk[ -]?over)",
}
# How a game ended, beside its score or in a column of its own.
_FORFEIT = (
    r"forfeit(ed|s|ure)?|forfait|ff|fft|walk[ -]?over|w/o(?! [a-z])|w\.o\.?|awarded|no[ -]show|kampflos|fusen"
)
ENDINGS = {
    "SHOOTOUT": (
        "((on|after) )?(penalt(y|ies)( shoot-?out)?|pens?)|shoot[ -]?out|s[./]?o|pso|pks?|gws|p|"
        r"[in]\.? ?[ep]|t\.?a\.?b|d\.?c\.?r|rig|pen\."
    ),
    "OVERTIME": (
        r"\d?o\.?t(\d(?![\d:/-]))?|overtime|a\.?e\.?t\.?|e\.?t|(after )?extra[ -]?time|n\.? ?v\.?|a\.?p\.?|"
        r"(golden|silver) goal|but en (or|argent)|prol|ja|от|d\.?t\.?s|f/\d\d?|\d\d? inn(ings)?"
    ),
    "FORFEIT": f"((by|on) )?({_FORFEIT}|wo|default(ed)?|awd)( or other)?",
    "RETIRED": r"ret(ired|'d|d|\.)?|rtd|disqualified|dq|dsq|def\.?",
}
PLAIN_ENDING = (
    "reg(ulation|ular)?|rt|ft|f|.*final|normal|played|completed?|finished|full[ _-]?time|closed|ended"
)
# Other words in a score's cell. An ASIDE labels a pair that is not the game's score.
BESIDE_SCORES = {
    "ASIDE": "ht|hz|agg(regate)?",
    "FINAL": "ft|final/?|full[ -]?time|finished",
    "WON": "w(-wo)?|win|won",
    "LOST": "l(-wo)?|loss|lost",
    "TIED": "[td]|tied?|draw",
}
# One side's half of a cell such as +/- or 1F-0F.
SIDE_MARKS = {"+": "w", "-": "ff", "1f": "w", "0f": "ff"}

# What free text says, wherever in it the words are. Chess sites call a loss on time a time forfeit.
IN_REMARKS = {
    "FORFEIT": f"(?<!no )(?<!not a )(?<!time )({_FORFEIT}|by default)",
    "BOTH_SIDES": "both|double|mutual",
    "SHOOTOUT": "(on|after|in) (penalt(y kicks|ies)|pens|pks)|shoot[ -]?out|pens|super over|"
    "one-over eliminator|bowl[ -]?out|boundary count",
    "OVERTIME": r"\d?ot|overtime|aet|extra[ -]time",
    "RETIRED": "ret|retired|retirement|disqualified|disqualification|dq",
    "OVERTURNED": r"^overturned\w*",
    "DECLARED_LEVEL": "^(match|game) (was )?(tied|drawn)",
    "JUDGED": "^decision|[usm]-dec",
    "DRAWN": r"^(\w+ )?(- )?(draw|tie)[nd]?( by .*| agreed|$| ?\(.*)|^stalemate|^halved$",
}
# A remark is looked for in any column, but there only these words can mean nothing else.
UNMISTAKABLE = (
    "forfeit|walkover|walk over|w/o|cancel|abandon|postpon|no result|no contest|on penalties|fusen|"
    "in progress|in play|on play|(?<![a-z])unp(layed)?(?![a-z])|not played"
)
# In a remark that names a side.
WINS = "won|wins?|beat|defeat(s|ed)|victory|advanced?s?|awarded to|winner"
VICTORIES = (
    r"\b(won|wins?|gewonnen|gewinnt|sieg|gan[aoó]|gagn[eé]|victoire|victoria|vit[oó]ria|vittoria|vince|"
    r"vence(u)?|wint|vann|vant|vinner|wygra[lł]?a?)\b"
)
GIVES_UP = r"forfeit(s|ed)|forfeit$|forfeit by|no[ -]show|retired|\bff$"
VERSUS = r"vs?\.?|versus|x"
# Between a winner's name and a loser's.
BEATS = r"beats?|bt\.?|def\.?|defeat(s|ed)|d\.|>|won against"

# In a column that says who won. A phrase takes a side's marker: team1, hometeam.
SIDE_PHRASES = (
    "{}",
    *("{}" + word for word in ("team", "队", "隊", "方", "チーム", "팀")),
    *(word + "{}" for word in f"{SIDE_WORDS} model player fighter agent bot p".split()),
)
DRAW = (
    r"(match )?(tie|draw)(d|n)?\b.*|drawdraw|"
    r"drew( with)?|halved|agreed|repetition|stalemate|insufficient|d|t|x|=|"
    "equal|balanced|both(?!.*forfeit).*|neither|same|empate|remis|nul|unentschieden|pareggio|döntetlen|"
    "gelijk(spel)?|[ou]avgjort|uafgjort|ничья|무|무승부|引き?分け?|平局?"
)
_WON = (
    "w win won victory beat otw sow sieg victoire victoria vitoria vitória vittoria ganó gano ganado "
    "gana triunfo ganhou venceu vinto vinta gewinnt "
    "victòria võit uzvara pergalė pobjeda zmaga győzelem victorie перемога νίκη galibiyet thắng menang ชนะ "
    "gewonnen vundet gagné winst vinst seier sejr voitto wygrana výhra победа 승 승리 勝 勝ち 胜 胜利"
)
_LOST = (
    "l loss lost lose fail defeat lostto otl sol resigned checkmated niederlage "
    "defaite défaite derrota sconfitta perdió perdio perdido "
    "pierde perdeu perde perso persa verliert verloren tap tabt perdu verlies förlust tappio "
    "kaotus zaudējums pralaimėjimas prehra poraz vereség înfrângere поразка ήττα mağlubiyet thua kalah แพ้ "
    "przegrana prohra поражение 패 패배 負 負け 敗 负 失败"
)
WON_OR_LOST = dict.fromkeys(_WON.split(), 1.0) | dict.fromkeys(_LOST.split(), 0.0)
WINNER_FLAGS = (
    f"{_WON.removeprefix('w ')} winner seger ganador vencedor gagnant vincitore sieger gewinner "
    "winnaar vinnare vinder vinner ganhou venceu vinto vinta vant vann vandt wygrał vyhrál voitti "
    "выиграл победитель"
)
# Letters for won, lost and drawn in other languages. D is a loss only beside V.
RESULT_LETTERS = ("vde", "vdn", "snu", "gpe", "vlt")

# In a side's column.
BYE = (
    r"\W*(((half|zero|full)[ -]?point |½ ?|1/2 ?)?bye( week| ?\d+)?|no game|exempt|spielfrei|descansa|"
    r"free week|w[/.]o|walk ?over)\W*"
)
BYE_SHARES = {"half|½|1/2": 0.5, "zero": 0.0, "full": 1.0}
UNDECIDED_TEAM = (
    r"tb[dac]|(por|a) (definir(se)?|designar|confirmar|d[eé]terminer)|"
    r"to be (announced|decided|confirmed)|(winner|loser|runner-up) .+|\d+(st|nd|rd|th) (place|seed)"
    r"|seed #?\d+|\?+"
)

# The first side's venue: 1 at home, -1 away, 0 on neutral ground.
VENUES = {
    **dict.fromkeys(("h", "home", "vs", "vs.", "v", "1", "1.0", "true"), 1),
    **dict.fromkeys(("a", "away", "@", "at", "road", "visitor", "-1", "-1.0", "false"), -1),
    **dict.fromkeys(("n", "neutral", "neutral site", "0", "0.0"), 0),
}

# Headers for the weeks of a league, in which no game needs a winner. A round may be a cup's.
LEAGUE_WEEKS = "week|^wk$|^gw$|matchday|spieltag|jornada|journee|giornata"
ROUND_WORDS = (
    "week|wk|round|rd|rnd|day|season|md|gw|spieltag|runde|jornada|semana|journ[eé]e|rodada|giornata|ronde"
)
# By the number of teams left, with letters and digits only.
KNOCKOUT_ROUNDS = {
    16: "wildcard(round)?|wc|octavos(definal)?|achtelfinale|sweet(16|sixteen)",
    8: r"(qf|quarter(s|finals?))\d?|div(ision(al)?(round)?)?|cuartos(definal)?|viertelfinale|elite(8|eight)",
    4: r"(sf|semi(s|finals?|finale?s)?)\d?|conf(erence)?(champ(ionship)?s?)?|con|halbfinale|finalfour",
    3: "br|(bronze(medal)?|(match|playoff)?(for)?(3rd|third)(4th)?place)(playoff|match|game|final)?",
    2: "f|(the|grand)?finale?s?|championship(game)?|sb|superbowl",
}
STAGES = {
    "FRIENDLY": r"\b(pre|pre[ -]?season|friendl(y|ies)|exhibition|scrimmage|all[ -]?star)\b",
    "CUP": r"\b(cup|copa|coupe|coppa)\b|pokal",
    "PLAYOFF": r"\b(post|post[ -]?season|play[ -]?(offs?|in)|knock[ -]?outs?|elimination)\b",
}
LEAGUE_STAGE = r"\b(reg|regular|league|groups?|pool|round[ -]robin)\b"
# nba_api's SEASON_ID is one of these digits, or 2 for the regular season, and then the year.
SEASON_ID_STAGES = {"1": "FRIENDLY", "3": "FRIENDLY", "4": "PLAYOFF", "5": "PLAYOFF", "6": "CUP"}
