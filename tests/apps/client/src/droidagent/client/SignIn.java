package droidagent.client;

import android.util.Base64;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import okhttp3.Cookie;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.json.JSONException;
import org.json.JSONObject;

/** Signs in, and fails unless each credential in the answer has its usual form. */
final class SignIn {
  private static final String API_KEY = "q7Lm2Xv9Rt4Bn8Kd3Wz6Hy1Pc5";

  private SignIn() {}

  static String run(String server, String password) throws IOException, JSONException {
    String form = new JSONObject().put("user", "jade").put("password", password).toString();
    try (Response response = Calls.send(new Request.Builder().url(server + "/login").post(RequestBody.create(Calls.JSON, form)))) {
      if (!response.isSuccessful()) {
        return "refused";
      }
      JSONObject answer = new JSONObject(response.body().string());
      byte[] claims = Base64.decode(answer.getString("id_token").split("\\.")[1], Base64.URL_SAFE);
      String name = new JSONObject(new String(claims, StandardCharsets.UTF_8)).getString("name");
      Cookie cookie = Cookie.parseAll(response.request().url(), response.headers()).get(0);
      Request.Builder inbox =
          new Request.Builder()
              .url(server + "/" + API_KEY + "/inbox")
              .header("Authorization", answer.getString("token_type") + " " + UUID.fromString(answer.getString("grant")))
              .header("Cookie", cookie.name() + "=" + cookie.value());
      return name + " with " + cookie.name() + ": " + Calls.textOf(inbox);
    }
  }
}
