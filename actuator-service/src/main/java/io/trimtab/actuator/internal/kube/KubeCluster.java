package io.trimtab.actuator.internal.kube;

import io.trimtab.actuator.core.Cluster;
import io.trimtab.actuator.core.Cluster.PodBudget;
import io.trimtab.actuator.core.Cluster.PodBudgetStatus;
import io.trimtab.actuator.core.ClusterException;
import io.trimtab.actuator.core.ClusterException.Problem;
import io.trimtab.actuator.core.Live;
import io.trimtab.actuator.core.ObjectRef;
import io.trimtab.actuator.core.Write;
import io.trimtab.common.bus.Message;
import io.trimtab.common.model.Cnr;
import io.trimtab.common.model.Node;
import io.trimtab.common.model.Owner;
import io.trimtab.common.model.Pause;
import io.trimtab.common.model.Pod;
import io.trimtab.common.model.Selector;
import io.trimtab.common.model.Workload;
import io.trimtab.common.project.Field;
import io.trimtab.common.project.KeptAnnotations;
import io.trimtab.common.project.Metadata;
import io.trimtab.common.project.Projector;
import io.trimtab.common.project.Pruner;
import io.trimtab.common.project.Selectors;
import io.trimtab.common.project.WorkloadProjection;
import io.trimtab.kube.ApiResource;
import io.trimtab.kube.KubeClient;
import io.trimtab.kube.KubeException;
import io.trimtab.kube.KubeJson;
import io.trimtab.kube.KubeRequest;
import io.trimtab.kube.internal.installation.PauseMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The API server, as the actuator reads and writes it. */
public final class KubeCluster implements Cluster {
    private final KubeClient kube;
    private final String ownNamespace;
    private final Consumer<Message> toAgents;
    private final Projector projector;
    private final Map<String, ApiResource> customKinds = new ConcurrentHashMap<>();

    /** @param toAgents returns once the message is stored */
    public KubeCluster(KubeClient kube, String ownNamespace, Consumer<Message> toAgents) {
        this.kube = kube;
        this.ownNamespace = ownNamespace;
        this.toAgents = toAgents;
        this.projector = new Projector(new KeptAnnotations(List.of("*")), ownNamespace);
    }

    @Override
    public Optional<Live<Pod>> pod(String namespace, String name) {
        return find(kube.object(ApiResource.PODS, namespace, name)).map(json -> new Live<>(projector.pod(json), json));
    }

    @Override
    public Optional<Live<Node>> node(String name) {
        return find(kube.object(ApiResource.NODES, name)).map(json -> new Live<>(projector.node(json), json));
    }

    @Override
    public Optional<Live<Cnr>> cnr(String name) {
        return find(kube.object(ApiResource.CNRS, name)).map(json -> new Live<>(projector.cnr(json), json));
    }

    @Override
    public List<Pod> podsIn(String namespace, Selector selector) {
        return pods(kube.in(ApiResource.PODS, namespace).labelSelector(selector.text()));
    }

    @Override
    public List<Pod> podsOn(String node, Selector selector) {
        return pods(kube.all(ApiResource.PODS)
                .fieldSelector("spec.nodeName=" + node)
                .labelSelector(selector.text()));
    }

    @Override
    public OptionalInt size(String namespace, Owner controller) {
        Optional<ApiResource> builtIn = ApiResource.known(controller.apiVersion(), controller.kind());
        Optional<Workload> workload = builtIn.isEmpty()
                ? scaleOfCustom(namespace, controller)
                : builtIn(namespace, controller)
                        .flatMap(json -> projector.project(controller.group(), controller.kind(), json))
                        .map(Workload.class::cast);
        return workload.map(Workload::size).map(OptionalInt::of).orElseGet(OptionalInt::empty);
    }

    @Override
    public OptionalInt readyReplicas(String namespace, Owner controller) {
        return builtIn(namespace, controller).stream()
                .map(json -> json.path("status"))
                .mapToInt(status -> status.path("readyReplicas")
                        .asInt(status.path("numberReady").asInt(0)))
                .findFirst();
    }

    @Override
    public List<PodBudget> podBudgets(String namespace) {
        return list(kube.in(ApiResource.POD_DISRUPTION_BUDGETS, namespace), Field::root).stream()
                .filter(budget -> budget.at("spec").at("selector").isPresent())
                .map(budget -> new PodBudget(
                        Metadata.name(budget),
                        Selectors.labelSelector(budget.at("spec").at("selector")),
                        (int) budget.at("status").at("desiredHealthy").longOr(0),
                        new PodBudgetStatus(
                                budget.at("metadata").at("resourceVersion").textOr(""),
                                (int) budget.at("status")
                                        .at("disruptionsAllowed")
                                        .longOr(0),
                                (int) budget.at("status").at("currentHealthy").longOr(0),
                                budget.at("spec")
                                        .at("unhealthyPodEvictionPolicy")
                                        .textOr("")
                                        .equals("AlwaysAllow"))))
                .toList();
    }

    @Override
    public Optional<Pause> pause() {
        return pauseMap().map(PauseMap::pause);
    }

    public Optional<PauseMap> pauseMap() {
        return find(kube.object(ApiResource.CONFIG_MAPS, ownNamespace, Pause.NAME))
                .map(PauseMap::of);
    }

    @Override
    public Optional<JsonNode> object(ObjectRef ref) {
        return resource(ref.apiVersion(), ref.kind())
                .flatMap(resource -> find(kube.object(resource, ref.namespace(), ref.name())));
    }

    @Override
    public List<JsonNode> objects(String apiVersion, String kind, String namespace) {
        return resource(apiVersion, kind)
                .map(resource -> list(kube.in(resource, namespace), Function.identity()))
                .orElse(List.of());
    }

    @Override
    public void write(Write write) {
        if (write instanceof Write.ToAgent pin) {
            toAgents.accept(pin.message());
        } else {
            Answers.verify(write, call(() -> send(write)), projector);
        }
    }

    private JsonNode send(Write write) {
        if (write instanceof Write.CreateCnr create) {
            return kube.all(ApiResource.CNRS).create(RequestBodies.cnr(create.node()));
        }
        if (write instanceof Write.Taints taints) {
            ApiResource holder = taints.holder().object() instanceof Cnr ? ApiResource.CNRS : ApiResource.NODES;
            return kube.object(holder, Metadata.name(Field.root(taints.holder().json())))
                    .mergePatch(RequestBodies.taints(taints));
        }
        if (write instanceof Write.Labels labels) {
            return kube.object(ApiResource.NODES, labels.node().object().name())
                    .mergePatch(RequestBodies.labels(labels));
        }
        if (write instanceof Write.Evict evict) {
            KubeRequest eviction = at(evict.pod()).subresource("eviction");
            return (evict.rehearsal() ? eviction.dryRun() : eviction).create(RequestBodies.eviction(evict.pod()));
        }
        if (write instanceof Write.Resize resize) {
            return at(resize.pod().object()).subresource("resize").strategicPatch(RequestBodies.resize(resize));
        }
        if (write instanceof Write.Annotate annotate) {
            return at(annotate.pod()).mergePatch(RequestBodies.annotations(annotate));
        }
        if (write instanceof Write.Place place) {
            return at(place.pod().object()).mergePatch(RequestBodies.placement(place));
        }
        if (write instanceof Write.Bind bind) {
            return at(bind.pod()).subresource("binding").create(RequestBodies.binding(bind));
        }
        if (write instanceof Write.Create create) {
            return kube.in(served(create.object()), create.object().namespace()).create(create.body());
        }
        if (write instanceof Write.MergePatch patch) {
            KubeRequest object = at(patch.object());
            String subresource = patch.subresource();
            return (subresource == null ? object : object.subresource(subresource)).mergePatch(patch.patch());
        }
        if (write instanceof Write.Delete delete) {
            return at(delete.object()).delete(RequestBodies.deleteOptions(delete));
        }
        throw new IllegalArgumentException("no request for " + write.getClass().getSimpleName());
    }

    /** A Job's size is no floor. The right to read Deployments is one that an upgraded installation may lack. */
    private Optional<ObjectNode> builtIn(String namespace, Owner controller) {
        return ApiResource.known(controller.apiVersion(), controller.kind())
                .filter(resource -> !resource.equals(ApiResource.JOBS))
                .flatMap(resource -> {
                    Supplier<Optional<ObjectNode>> read =
                            () -> find(kube.object(resource, namespace, controller.name()));
                    return resource.equals(ApiResource.DEPLOYMENTS) ? ifAllowed(read) : read.get();
                });
    }

    /** Users may have granted {@code /scale} to the watcher alone. */
    private Optional<Workload> scaleOfCustom(String namespace, Owner controller) {
        return ifAllowed(() -> resource(controller.apiVersion(), controller.kind())
                .flatMap(resource ->
                        find(kube.object(resource, namespace, controller.name()).subresource("scale")))
                .map(json -> WorkloadProjection.ofScale(controller.kind(), json)));
    }

    /** Without the right, the size that the order names has to do. */
    private static <T> Optional<T> ifAllowed(Supplier<Optional<T>> read) {
        try {
            return read.get();
        } catch (ClusterException failure) {
            if (failure.problem() == Problem.FORBIDDEN) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private Optional<ApiResource> resource(String apiVersion, String kind) {
        return ApiResource.known(apiVersion, kind)
                .or(() -> Optional.ofNullable(customKinds.computeIfAbsent(
                        apiVersion + "/" + kind,
                        absent -> call(() -> kube.discover(apiVersion, kind)).orElse(null))));
    }

    private ApiResource served(ObjectRef ref) {
        return resource(ref.apiVersion(), ref.kind())
                .orElseThrow(() -> new ClusterException(
                        Problem.NOT_FOUND,
                        "the API server does not serve %s in %s".formatted(ref.kind(), ref.apiVersion())));
    }

    private KubeRequest at(ObjectRef ref) {
        return kube.object(served(ref), ref.namespace(), ref.name());
    }

    private KubeRequest at(Pod pod) {
        return kube.object(ApiResource.PODS, pod.namespace(), pod.name());
    }

    private static Optional<ObjectNode> find(KubeRequest request) {
        return call(request::find);
    }

    /** A group may have thousands, so their bulky fields are not parsed. */
    private List<Pod> pods(KubeRequest request) {
        var pods = new ArrayList<Pod>();
        call(() -> request.list(parser -> pods.add(projector.pod(Pruner.read(parser)))));
        return pods;
    }

    private static <T> List<T> list(KubeRequest request, Function<JsonNode, T> project) {
        var items = new ArrayList<T>();
        call(() -> request.list(parser -> items.add(project.apply(KubeJson.read(parser)))));
        return items;
    }

    private static <T> T call(Supplier<T> request) {
        try {
            return request.get();
        } catch (KubeException failure) {
            throw Refusals.of(failure);
        }
    }
}
