package dates

import (
	"strings"

	"github.com/drl-trade/drl-trade/data/internal/celltext"
)

// monthNames has a line for each month. Any start of three letters or more
// that only one month has stands for it.
const monthNames = `january januar janvier enero gennaio janeiro januari styczeń stycznia ocak январь января jänner
february februar février febrero febbraio fevereiro februari luty lutego şubat февраль февраля
march märz mrz mars marzo março maart mrt marzec marca mart март марта
april avril abril aprile kwiecień kwietnia nisan апрель апреля
may mai mayo maggio maio mei maj maja mayıs май мая
june juni juin junio giugno junho czerwiec czerwca haziran июнь июня
july juli juillet julio luglio julho lipiec lipca temmuz июль июля
august août agosto augustus augusti sierpień sierpnia ağustos август августа
september septembre septiembre settembre setembro wrzesień września eylül сентябрь сентября
october oktober octobre octubre ottobre outubro październik października ekim октябрь октября
november novembre noviembre novembro listopad listopada kasım ноябрь ноября
december dezember décembre diciembre dicembre dezembro desember grudzień grudnia aralık декабрь декабря`

var months = func() map[string]int {
	starts := map[string]int{}
	for i, names := range strings.Split(monthNames, "\n") {
		for name := range celltext.WordSet(names) {
			letters := []rune(name)
			for n := 3; n <= len(letters); n++ {
				start := string(letters[:n])
				if month, seen := starts[start]; seen && month != i+1 {
					starts[start] = 0
				} else {
					starts[start] = i + 1
				}
			}
		}
	}
	return starts
}()

// dateFillers are words in a date that change nothing: weekdays, ordinals and particles.
var dateFillers = celltext.WordSet(`st nd rd th er de del of at um à às uhr h m t r г 年 月 日 時 时 分 秒 년 월 일
	mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday
	mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag
	lun mer jeu ven sam dim lundi mardi mercredi jeudi vendredi samedi dimanche
	mié jue vie sáb dom lunes martes miércoles jueves viernes sábado domingo`)

var meridiems = map[string]byte{
	"am": 'a', "a": 'a', "上午": 'a', "午前": 'a', celltext.Fold("오전"): 'a',
	"pm": 'p', "p": 'p', "下午": 'p', "午後": 'p', celltext.Fold("오후"): 'p',
}

// zoneHours holds the abbreviations that stand for one offset only.
var zoneHours = map[string]int{
	"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3,
	"hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "est": -5, "edt": -4, "pst": -8, "pdt": -7,
}
