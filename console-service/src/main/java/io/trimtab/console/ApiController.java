package io.trimtab.console;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.trimtab.common.BadInputException;
import io.trimtab.console.api.Explanation;
import io.trimtab.console.api.Overview;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

@RestController
class ApiController {
    /** Not the mapper of the topics: a script should find an empty list, not a missing one. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
            .changeDefaultPropertyInclusion(all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private final Knowledge knowledge;
    private final Explainer explainer;

    ApiController(Knowledge knowledge, Explainer explainer) {
        this.knowledge = knowledge;
        this.explainer = explainer;
    }

    @GetMapping(Explanation.PATH + "{kind}")
    ResponseEntity<String> explain(@PathVariable String kind, @RequestParam(defaultValue = "") String name) {
        return json(HttpStatus.OK, explainer.explain(kind, name));
    }

    @GetMapping(Overview.PATH)
    ResponseEntity<String> status() {
        return json(HttpStatus.OK, Overviews.of(knowledge));
    }

    @ExceptionHandler
    ResponseEntity<String> refuse(BadInputException bad) {
        return json(HttpStatus.BAD_REQUEST, Map.of("error", String.valueOf(bad.getMessage())));
    }

    private static ResponseEntity<String> json(HttpStatus status, Object body) {
        return Answers.of(status, MediaType.APPLICATION_JSON, JSON.writeValueAsString(body) + "\n");
    }
}
