package io.trimtab.cli.plan;

import io.trimtab.common.action.Action;
import io.trimtab.common.action.Command;
import io.trimtab.common.action.Hold;
import io.trimtab.common.model.Pin;
import io.trimtab.common.model.Quantity;
import io.trimtab.common.model.Resources;
import io.trimtab.common.model.Taint;
import java.util.TreeMap;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The public form of a plan. It is spelled out here, so that a change to the stored records cannot change it. */
final class PlanJson {
    private PlanJson() {}

    static ObjectNode of(Plan plan) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode actions = json.putArray("actions");
        plan.actions()
                .forEach(planned -> action(actions.addObject().put("service", planned.service()), planned.item()));
        ArrayNode holds = json.putArray("holds");
        plan.holds().forEach(held -> hold(holds.addObject().put("service", held.service()), held.item()));
        Totals change = plan.change();
        json.putObject("requestChange")
                .put("pods", change.pods())
                .put("cpuMillicores", change.cpu())
                .put("memoryBytes", change.memory());
        if (!plan.leftOut().isEmpty()) {
            plan.leftOut().forEach(json.putArray("leftOut")::add);
        }
        return json;
    }

    private static void action(ObjectNode json, Action action) {
        Command command = action.command();
        json.put("type", command.type())
                .put("target", action.target().fullName())
                .put("reason", action.reason())
                .put("message", action.message());
        if (command instanceof Command.TaintChange change) {
            taint(json.putObject("taint"), change.taint());
        } else if (command instanceof Command.ResizePod resize) {
            ObjectNode containers = json.putObject("containers");
            new TreeMap<>(resize.containers()).forEach((name, size) -> resources(containers.putObject(name), size));
        } else if (command instanceof Command.LabelNode labels) {
            new TreeMap<>(labels.set()).forEach(json.putObject("set")::put);
            labels.remove().forEach(json.putArray("remove")::add);
            labels.removeAnnotations().forEach(json.putArray("removeAnnotations")::add);
        } else if (command instanceof Command.Placement placement) {
            json.put("node", placement.node());
        } else if (command instanceof Command.PinPod pinning) {
            Pin pin = pinning.pin();
            json.put("node", pin.node())
                    .put("cpus", pin.cpus())
                    .put("uid", pin.uid())
                    .put("qosClass", pin.qosClass());
        }
    }

    private static void hold(ObjectNode json, Hold hold) {
        json.put("target", hold.target().fullName())
                .put("reason", hold.reason())
                .put("message", hold.message())
                .put("kind", hold.target().kind());
        if (hold.until() != null) {
            json.put("until", hold.until().toString());
        }
    }

    private static void taint(ObjectNode json, Taint taint) {
        json.put("key", taint.key());
        if (taint.value() != null) {
            json.put("value", taint.value());
        }
        json.put("effect", taint.effect());
        if (taint.qosLevel() != null) {
            json.put("qosLevel", taint.qosLevel());
        }
    }

    private static void resources(ObjectNode json, Resources size) {
        Quantity.format(size.requests()).forEach(json.putObject("requests")::put);
        Quantity.format(size.limits()).forEach(json.putObject("limits")::put);
    }
}
