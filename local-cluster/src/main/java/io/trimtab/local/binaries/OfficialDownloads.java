package io.trimtab.local.binaries;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.zip.GZIPInputStream;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okio.HashingSink;
import okio.Okio;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** The projects' own releases, each checked against its published SHA-256 before it is made executable. */
record OfficialDownloads(String kubernetesUrl, String etcdUrl, String os, String arch) implements Source {
    private static final String KUBERNETES_RELEASE = "v" + Binaries.KUBERNETES + ".3";
    private static final String ETCD_RELEASE = "v3.6.5";
    private static final List<String> PROGRAMS =
            List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl");

    static OfficialDownloads forThisMachine() {
        String arch = System.getProperty("os.arch");
        return new OfficialDownloads(
                "https://dl.k8s.io/release",
                "https://github.com/etcd-io/etcd/releases/download",
                System.getProperty("os.name"),
                arch.equals("aarch64") ? "arm64" : arch.equals("x86_64") ? "amd64" : arch);
    }

    @Override
    public String name() {
        return "releases";
    }

    @Override
    public void install(Path folder, PrintStream progress) throws IOException {
        if (!os.equals("Linux")) {
            throw new IOException("Kubernetes publishes its servers for Linux only");
        }
        Path bin = Files.createDirectories(folder.resolve("bin"));
        var http = new OkHttpClient.Builder().readTimeout(Duration.ofMinutes(1)).build();
        for (String program : PROGRAMS) {
            String url = kubernetesUrl + "/" + KUBERNETES_RELEASE + "/bin/linux/" + arch + "/" + program;
            download(http, url, text(http, url + ".sha256"), bin.resolve(program), progress);
            makeExecutable(bin.resolve(program));
        }
        String release = etcdUrl + "/" + ETCD_RELEASE + "/";
        String archive = "etcd-" + ETCD_RELEASE + "-linux-" + arch + ".tar.gz";
        String digest = text(http, release + "SHA256SUMS")
                .lines()
                .filter(line -> line.endsWith(archive))
                .findFirst()
                .orElseThrow(() -> new IOException("no digest is published for " + archive));
        download(http, release + archive, digest, folder.resolve(archive), progress);
        extractEtcd(folder.resolve(archive), bin.resolve("etcd"));
        Files.delete(folder.resolve(archive));
    }

    private static void download(OkHttpClient http, String url, String digestLine, Path file, PrintStream progress)
            throws IOException {
        try (Response response = get(http, url);
                HashingSink sink = HashingSink.sha256(Okio.sink(file))) {
            long megabytes = response.body().contentLength() / 1_000_000;
            progress.println("Downloading " + file.getFileName() + (megabytes > 0 ? ", " + megabytes + " MB" : "")
                    + " (once only)");
            response.body().source().readAll(sink);
            if (!sink.hash().hex().equalsIgnoreCase(digestLine.strip().split("\\s+", 2)[0])) {
                Files.delete(file);
                throw new IOException(url + " does not match its published SHA-256");
            }
        }
    }

    private static void extractEtcd(Path archive, Path target) throws IOException {
        try (InputStream file = Files.newInputStream(archive);
                var tar = new TarArchiveInputStream(new GZIPInputStream(file))) {
            for (var entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (entry.isFile() && entry.getName().endsWith("/etcd")) {
                    Files.copy(tar, target);
                    makeExecutable(target);
                    return;
                }
            }
        }
    }

    private static void makeExecutable(Path file) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static String text(OkHttpClient http, String url) throws IOException {
        try (Response response = get(http, url)) {
            return response.body().string();
        }
    }

    private static Response get(OkHttpClient http, String url) throws IOException {
        Response response = http.newCall(new Request.Builder().url(url).build()).execute();
        if (!response.isSuccessful()) {
            response.close();
            throw new IOException(url + " answered " + response.code());
        }
        return response;
    }
}
