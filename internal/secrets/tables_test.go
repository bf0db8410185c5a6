package secrets_test

import (
	"strings"
	"testing"

	"github.com/pith/pith/internal/secrets"
)

func TestSettingsAreMaskedWhole(t *testing.T) {
	const forms = `DB_PASS=***
export MYSQL_PWD="***"
GPG_PASSPHRASE=*** make sign
SECRET_KEY_BASE=***
TOKEN=***
  token: ***
  password: ***  # prod db
password    = ***
spring.datasource.password=***
<password>***</password>
<add key="ApiKey" value="***" />
{"name":"DB_PASSWORD","value":"***"}
{"api_key": {"value": "***"}}
{\"clientSecret\": \"***\"}
Server=db;Pwd=***;User Id=sa
AccountName=acme;AccountKey=***;EndpointSuffix=example.test
host=db password=*** sslmode=off
    client-key-data: ***
password := "***"
password: str = '***'
E       token = '***'
os.environ["API_TOKEN"] = "***"
define('DB_PASSWORD', '***');
:password => "***",
ENV DB_PASSWORD ***
machine example.test login bob password ***
CREATE USER bob WITH PASSWORD '***';
CREATE USER bob IDENTIFIED BY '***';
docker login -u bob -p *** example.test
docker run -e POSTGRES_PASSWORD=*** -p 80:80 db
sshpass -p '***' ssh host
redis-cli -h cache -a *** ping
keytool -storepass *** -list
openssl rsa -passin pass:***
curl -subob:*** host
| password | *** |
vault login --token ***
gh secret set DEPLOY --body ***
+ gh secret set API_TOKEN --repo acme/shop --env prod --body "***" --app actions
gh secret set DEPLOY --body=***
gh secret set -b'***' DEPLOY
gh secret set DEPLOY <<< ***
az keyvault secret set --vault-name shop --name db --value ***
aws secretsmanager create-secret --name db --secret-string ***
kubectl create secret generic db --from-literal=password=***
dotnet user-secrets set "Shop:Db" "***"
dotnet user-secrets set "Shop Db" "***"
dotnet user-secrets set --project src/App Shop:Db ***
dotnet user-secrets --project "src/My App" set shop "***"
connect(user=bob, password=***)`
	for _, value := range []string{made, "hunter22", "k3Vd90aQmZr71Lx", "S3c#r!t+9x", "0f3a9c1d77e2b6a48c5d"} {
		for want := range strings.SplitSeq(forms, "\n") {
			if got := secrets.Mask(strings.Replace(want, secrets.Masked, value, 1)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestSessionTokensAreMasked(t *testing.T) {
	const forms = `session_id=***
level=info sessionId=*** user=bob
GET /cart?session-id=***&page=2
GET /socket?transport=polling&sid=***
{"session_id": "***", "n": 1}
{\"sessionID\":\"***\"}
{'session': '***'}
  session_id: ***
X-Session-Id: ***
ASP.NET_SessionId=***; path=/
PHPSESSID: ***
sess_id = "***"
_shop_session=***
session=***
session = "***"
{ session: '***' }
connect.sid=***
export BW_SESSION="***"
SESSION_COOKIE=***
shop login --session-id ***`
	for _, value := range []string{made, "k3Vd90aQmZr71LxT", "0f3a9c1d77e2b6a48c5d", "3f2b8c1e-9d4a-4e7b-a1c5-6d8e0f2a4b7c"} {
		for want := range strings.SplitSeq(forms, "\n") {
			if got := secrets.Mask(strings.Replace(want, secrets.Masked, value, 1)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestLabelsOfSessionsAreNotMasked(t *testing.T) {
	const lines = `session_id=42 session_id=abc123 session_id=None
session_id=172839405162738495061728
session_id=2027-01-03T14:05:02Z
session_id=checkout-test-session-1
--- FAIL: TestLogin/session=expired_30m_after_2nd_login (0.00s)
nox --session tests-3.11-django42
session=org.hibernate.internal.SessionImpl@5f3a9c1d
possession_id=3f2b8c1e-9d4a-4e7b-a1c5-6d8e0f2a4b7c
Established session 0x14ed93111f20005, sessionid = 0x14ed93111f20005
new session: 0f3a9c1d77e2b6a48c5d
TERM_SESSION_ID=0f3a9c1d77e2b6a48c5d
upload_session_id=0f3a9c1d77e2b6a48c5d
request_id=0f3a9c1d77e2b6a48c5d session_count=0f3a9c1d77e2b6a48c5d
AccountSid=AC0f3a9c1d77e2b6a48c5d message.sid=SM0f3a9c1d77e2b6a48c5d
session_id = request.cookies.get("session_id")
const sessionId = generateSessionIdentifier();
session_id=self.current_session_id
assert response.session_id == expected_session_id
assert session_id == "test-session-0001"
session=<sqlalchemy.orm.session.Session object at 0x7f3a9c1d77e2>
session = boto3.session.Session(region_name=region)
sessionId: AuthenticatedSessionIdentifier,
session_id=${{ steps.login.outputs.id }}
tests/test_a.py::test_session[0f3a9c1d77e2b6a48c5d] PASSED`
	for line := range strings.SplitSeq(lines, "\n") {
		if got := secrets.Mask(line); got != line {
			t.Errorf("got %q, want %q", got, line)
		}
	}
}

func TestPasswordsOfWordsAreMasked(t *testing.T) {
	for text, want := range map[string]string{
		"password = correct horse battery":  "password = ***",
		"DB_PASSWORD=correct.horse.battery": "DB_PASSWORD=***",
		"DB_PASSWORD=abc;def make":          "DB_PASSWORD=*** make",
		"password: BlueHorse":               "password: ***",
	} {
		if got := secrets.Mask(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCodeAndProseAreNotMasked(t *testing.T) {
	const lines = `self.current_token = self.next_token
password: string,
password?: string;
password: Optional[str] = None
password: SecretStr
password: &str,
require_password=True,
eos_token="</s>"
max_tokens=4096 token_count: 1234567
password: ${{ secrets.DB_PASSWORD }}
DB_PASSWORD=$DB_PASSWORD
docker login -u bob -p "$REGISTRY_PASSWORD" example.test
docker login --password-stdin example.test
docker run -p 8080:80 web
gh secret set DEPLOY --body "$DEPLOY_KEY"
gh secret set DEPLOY -b "$(cat key.pem)"
gh secret set DEPLOY < key.pem && gh pr create --body done
error: dotnet user-secrets set failed with exit code 1
gh variable set REGION --body eu-west-1
postgres://app:${DB_PASS}@db/shop
Authorization: Bearer $TOKEN
api_key=settings.TEST_KEY,
login(user=user, password=password)
password = request.form["password"]
password = getpass("Password: ")
const token = await getToken();
secret = base64.b64decode(raw)
if password == confirm {
assert {'password': 'required'} == {'password': 'too short'}
{"password":"must be at least 8 characters"}
{"data": {"password": {}}, "secret": [1,2]}
password = models.CharField(max_length=128)
user = User(password=digested)
secret: my-app-secret
pass=1200 fail=0
"generate-password": "1.7.1",
spark://CoarseGrainedScheduler@10.0.0.1:48069
fields = ["password", "email"]
lexer_test.go:12: next_token: RPAREN
--- PASS: TestV2Login3x (0.00s)
PASS src/a1/b2.test.js
pass: 120
tests/test_auth.py::test_password PASSED
test_reset_password (tests.Login) ... ok
--token requires a value
FATAL: password authentication failed for user "bob"
PWD=/home/bob/shop2
CACHE_KEY=linux-0f3a9c1d77e2b6a48c5d
PASSWORD_FILE=/run/secrets/db
  id-token: write
ok  	example.com/shop/token	0.012s
ok  	example.com/shop/secret	0.012s
      + password = (sensitive value)`
	for line := range strings.SplitSeq(lines, "\n") {
		if got := secrets.Mask(line); got != line {
			t.Errorf("got %q, want %q", got, line)
		}
	}
}

func TestEnvironmentValuesAreMaskedAnywhere(t *testing.T) {
	masker := secrets.NewMasker([]string{
		"SHOP_TOKEN=k3Vd90/aQmZr", "DB_PASS=swordfish", "DB_URL=postgres://app:tiger-lily@db/x",
		"PWD=/home/bob/shop", "POSTGRES_PASSWORD=postgres", "USE_TOKEN=true", "HOME_TOWN=springfield",
		"BW_SESSION=0f3a9c1d77e2b6a48c5d", "DESKTOP_SESSION=ubuntu", "TOOL_SESSION_ID=3f2b8c1e-9d4a-4e7b-a1c5-6d8e0f2a4b7c",
	})
	for text, want := range map[string]string{
		"as k3Vd90/aQmZr, swordfish and k3Vd90/aQmZr": "as ***#1, ***#2 and ***#1",
		"GET /k3Vd90%2FaQmZr":                         "GET /***",
		"cut at k3Vd90/a…":                            "cut at ***…",
		"ubuntu unlocks with 0f3a9c1d77e2b6a48c5d":    "ubuntu unlocks with ***",
		"/tmp/3f2b8c1e-9d4a-4e7b-a1c5-6d8e0f2a4b7c":   "/tmp/3f2b8c1e-9d4a-4e7b-a1c5-6d8e0f2a4b7c",
		"tried tiger-lily":                            "tried ***",
		"password=swordfish is swordfish":             "password=*** is ***",
		"/home/bob/shop postgres true springfield":    "/home/bob/shop postgres true springfield",
	} {
		if got := secrets.Number(masker.Mask(text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
