package io.trimtab.kube.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.credentials.TokenFileAuthentication;
import io.trimtab.common.BadInputException;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.X509TrustManager;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Makes a client with its TLS, credentials and proxy set up, and says where they came from. */
public final class ApiClientFactory {
    private static final Duration CREDENTIAL_REFRESH = Duration.ofMinutes(1);
    // Without pings, a connection that silently drops traffic goes unnoticed for minutes.
    private static final Duration PING = Duration.ofSeconds(5);

    private final ApiClient client;
    private final String source;
    private final @Nullable ExecAuthenticator plugin;

    private ApiClientFactory(
            ApiClient client, String source, Optional<ProxyRoute> proxy, @Nullable ExecAuthenticator plugin) {
        this.client = proxy.map(route -> client.setHttpClient(route.route(client.getHttpClient())))
                .orElse(client);
        this.source = source + proxy.map(route -> ", through " + route).orElse("");
        this.plugin = plugin;
    }

    public ApiClient client() {
        return client;
    }

    /** In words for a message. */
    public String source() {
        return source;
    }

    /** Runs the credential plugin, if there is one. A person may have to log in, which takes longer than a call may. */
    public void logIn() throws CredentialException {
        if (plugin != null) {
            plugin.credential();
        }
    }

    public static ApiClientFactory find(@Nullable Path given, @Nullable String context, Map<String, String> env) {
        List<Path> files = given == null ? defaultFiles(env) : List.of(given);
        if (!files.isEmpty()) {
            return of(Kubeconfig.load(files, context), env);
        }
        if (context == null && env.containsKey("KUBERNETES_SERVICE_HOST")) {
            return inCluster(env);
        }
        throw new BadInputException("No kubeconfig found: KUBECONFIG is not set and " + homeFile(env)
                + " does not exist. Pass --kubeconfig FILE, or try `trimtab demo`, which needs no cluster.");
    }

    /** The namespace that kubectl would use without {@code -n}. Empty where there is no kubeconfig. */
    public static Optional<String> contextNamespace(
            @Nullable Path given, @Nullable String context, Map<String, String> env) {
        List<Path> files = given == null ? defaultFiles(env) : List.of(given);
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(Kubeconfig.load(files, context).namespace());
    }

    private static List<Path> defaultFiles(Map<String, String> env) {
        String variable = env.getOrDefault("KUBECONFIG", "");
        if (variable.isBlank()) {
            return Files.exists(homeFile(env)) ? List.of(homeFile(env)) : List.of();
        }
        List<Path> files = Arrays.stream(variable.split(File.pathSeparator))
                .filter(entry -> !entry.isBlank())
                .map(Path::of)
                .filter(Files::exists)
                .toList();
        if (files.isEmpty()) {
            throw new BadInputException(
                    "KUBECONFIG names no file that exists: " + variable + ". Correct it, or pass --kubeconfig FILE.");
        }
        return files;
    }

    private static Path homeFile(Map<String, String> env) {
        return Path.of(env.getOrDefault("HOME", System.getProperty("user.home")), ".kube", "config");
    }

    private static ApiClientFactory inCluster(Map<String, String> env) {
        try {
            ApiClient client = build(ClientBuilder.cluster());
            Optional<ProxyRoute> proxy = ProxyRoute.fromEnvironment(HttpUrl.get(client.getBasePath()), env);
            return new ApiClientFactory(client, "the pod's service account", proxy, null);
        } catch (BadInputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new BadInputException(
                    "Cannot read the pod's service account (" + e.getMessage()
                            + "). Set automountServiceAccountToken: true, or pass --kubeconfig FILE.",
                    e);
        }
    }

    private static ApiClientFactory of(Kubeconfig config, Map<String, String> env) {
        String server = config.clusterSetting("server").orElse("");
        HttpUrl url = HttpUrl.parse(server.contains("://") ? server : "https://" + server);
        if (url == null || !url.username().isEmpty()) {
            throw new BadInputException("The cluster of " + config.source()
                    + " has no usable server address. Set it as https://HOST:PORT.");
        }
        Optional<ProxyRoute> proxy = config.clusterSetting("proxy-url")
                .map(address -> new ProxyRoute(address, "proxy-url"))
                .or(() -> ProxyRoute.fromEnvironment(url, env));
        try {
            ClientBuilder builder = ClientBuilder.kubeconfig(config.forClientJava(), CREDENTIAL_REFRESH);
            config.userSetting("tokenFile")
                    .ifPresent(file -> builder.setAuthentication(new TokenFileAuthentication(file)));
            ApiClient client = build(builder);
            OkHttpClient plain = client.getHttpClient();
            X509TrustManager trust = requireNonNull(plain.x509TrustManager());
            var tls = new TlsSockets(
                    plain.sslSocketFactory(),
                    trust,
                    config.clusterSetting("tls-server-name").orElse(null));
            OkHttpClient.Builder http = plain.newBuilder().sslSocketFactory(tls, trust);
            Optional<ExecAuthenticator> plugin = config.execPlugin().map(exec -> new ExecAuthenticator(exec, tls));
            plugin.ifPresent(http::addInterceptor);
            impersonate(http, config);
            return new ApiClientFactory(
                    client.setHttpClient(http.build()), config.source(), proxy, plugin.orElse(null));
        } catch (IOException | RuntimeException e) {
            // The cause's text is left out, since it may quote a key or token.
            throw new BadInputException("Cannot use the certificates or credentials of " + config.source() + " ("
                    + e.getClass().getSimpleName()
                    + "). Check that kubectl works with it, or fetch a fresh kubeconfig.");
        }
    }

    private static ApiClient build(ClientBuilder builder) {
        ApiClient client = builder.setPingInterval(PING).build().setUserAgent("trimtab");
        return client.setHttpClient(client.getHttpClient()
                .newBuilder()
                .followRedirects(false)
                .addNetworkInterceptor(ApiClientFactory::withoutDelay)
                .build());
    }

    /** HTTP/2 writes small frames, and Nagle's algorithm would hold a request behind one for the 40 ms of a delayed ACK. */
    private static Response withoutDelay(Interceptor.Chain chain) throws IOException {
        requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
        return chain.proceed(chain.request());
    }

    /** client-java ignores {@code as}, and would act with the user's own, wider rights. */
    private static void impersonate(OkHttpClient.Builder http, Kubeconfig config) {
        var headers = new Headers.Builder();
        config.userSetting("as").ifPresent(user -> headers.addUnsafeNonAscii("Impersonate-User", user));
        config.userSetting("as-uid").ifPresent(uid -> headers.addUnsafeNonAscii("Impersonate-Uid", uid));
        config.userJson("as-groups").forEach(group -> headers.addUnsafeNonAscii("Impersonate-Group", group.asString()));
        config.userJson("as-user-extra").forEachEntry((key, values) -> {
            String name = "Impersonate-Extra-" + URLEncoder.encode(key, UTF_8).replace("+", "%20");
            values.forEach(value -> headers.addUnsafeNonAscii(name, value.asString()));
        });
        Headers impersonation = headers.build();
        if (impersonation.size() > 0) {
            http.addInterceptor(chain -> chain.proceed(chain.request()
                    .newBuilder()
                    .headers(chain.request()
                            .headers()
                            .newBuilder()
                            .addAll(impersonation)
                            .build())
                    .build()));
        }
    }
}
