package plaintext

import (
	"slices"
	"strings"
	"testing"
)

func TestRedactHidesPasswordsAndNothingElse(t *testing.T) {
	// What stands between « and » is to be hidden.
	for _, marked := range []string{
		"tcp://robot:«s3cret»@host:1883", "--url=https://me:«p@ss w/rd»@host/path", "redis://:«s3cret»@host", "https://«t0ken»@host/repo",
		"connecting to mqtt://me:«a@b»@host now", "--login me:«s3cret»@host", "https://host/voice?lang=en&api_key=«s3cret»&x=1", "https://host/?key=«s3cret»",
		"--password=«two words»", "-pass=«s3cret»", "MQTT_PASSWORD=«a;b»", "MQTT_PASS=«s3cret» ./host --port 1", "--mqttPassword=«s3cret»",
		"ctl --password '«two words»' teleop; true", `ctl --db-pw="«a \" b»" go`, "ctl --token «s3cret»; ls", `{"password": "«s3cret»", "user": "me"}`,
		"curl -u me:«s3cret» -H 'Authorization: Bearer «t0ken»' host", "mosquitto_pub -u me -P «s3cret» -t x",
		"mqtt://me@corp.com:«s3cret»@host:1", "calling https://me@corp.com:«s3cret»@host now", "ctl --mqtt-pwd «s3cret» --mqttPass «other» --pwd=«third»",
		"MQTT_PWD=«s3cret» PASSWORD_MQTT=«other» host", "curl --header 'X-Auth-Token: «t0ken»' -H 'Api-Key: «k3y»'", "password: «s3cret»",
		"{'password': '«two words»'}", "{user: me, password: «s3cret»}", `env PASSWORD='«a'\''b»' host`,
		"PWD=/home OLDPWD=/ host --passes 3", "--PWD=/home", "PASSWORD_FILE=a.txt host --password-stdin x", "PASS: boots", "--- PASS: TestIt",
		"bad user name or password: try again", `ctl "${PASSWORD_1:?}"`,
		"tcp://robot@host:1883", "http://host:8080/path", "ctl --password-file secrets.txt", "--bypass=yes --compass north", "ssh -P 22 host",
		`ctl --password "$MY_PASSWORD" --token {robot_id}`, "with the password in ISAAC_SIM_MQTT_PASSWORD", "3 passed, 0 failed", "",
	} {
		text, want := strings.NewReplacer("«", "", "»", "").Replace(marked), ""
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			want += []string{part, Hidden}[i%2]
		}
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestACommandsPasswordsAreHiddenWhereverTheyTurnUp(t *testing.T) {
	known := Passwords("host", "--password", "two words", "--pin", "1234", "tcp://me:a%2Fbcdef@host", "-u", "me:cat", "--token", "--verbose")
	if want := []string{"two words", "a%2Fbcdef", "a/bcdef", "cat"}; !slices.Equal(known, want) {
		t.Errorf("found %q, want %q", known, want)
	}
	if got := Redact("two words; xa/bcdefx; concatenate cat", known...); got != "(hidden); x(hidden)x; concatenate (hidden)" {
		t.Errorf("got %q", got)
	}
}

func TestAWordThatIsOneSettingHasAllOfItsValueHidden(t *testing.T) {
	for _, name := range []string{"MQTT_PASSWORD=", "--env=MQTT_PWD=", "X-Auth-Token: "} {
		for _, value := range []string{"ab s3cret", "ab's3cret", "ab;s3cret x", `"ab"s3cret`} {
			if got := Redact("I got "+value, Passwords("env", name+value, "host")...); got != "I got "+Hidden {
				t.Errorf("for %s%s, the host's output is %q", name, value, got)
			}
		}
	}
	if got := Passwords("sh", "-c", "PASSWORD=s3cret ./host"); !slices.Equal(got, []string{"s3cret"}) {
		t.Errorf("a shell line holds %q", got)
	}
}
