"""The `evaluator` node: its lifecycle, its parameters and its reset service."""

from typing import Any

from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.msg import SetParametersResult
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from evaluator_ros.core.verdict.session import Session
from evaluator_ros.errors import InputError, explain
from evaluator_ros.files.model_file import load_model
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.messages.feed import Feed
from evaluator_ros.messages.scores import RESET_SERVICE
from evaluator_ros.ros.activation import Activation
from evaluator_ros.ros.parameters import PARAMETERS, Settings, declare_parameters, read_settings


class EvaluatorNode(LifecycleNode):  # type: ignore[misc]
    """Configuring loads the model and the URDF. Each activation, and each change of a parameter, starts a session."""

    def __init__(self) -> None:
        super().__init__("evaluator")
        self._active: Activation | None = None
        self._failure = ""
        declare_parameters(self)
        self.add_on_set_parameters_callback(self._on_parameters)
        self.create_service(Trigger, RESET_SERVICE, self._on_reset)
        self._refuse_invalid_transitions()
        self._autostart = read_settings(self, {}).autostart
        if self._autostart:
            for trigger in (self.trigger_configure, self.trigger_activate):
                if trigger() != TransitionCallbackReturn.SUCCESS:
                    raise InputError(self._failure)
            self._autostart = False

    def on_configure(self, _: LifecycleState) -> TransitionCallbackReturn:
        return self._prepare(start=False)

    def on_activate(self, _: LifecycleState) -> TransitionCallbackReturn:
        return self._prepare(start=True)

    def on_deactivate(self, _: LifecycleState) -> TransitionCallbackReturn:
        self._stop()
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_deactivate

    def _prepare(self, start: bool) -> TransitionCallbackReturn:
        try:
            feed = _new_feed(read_settings(self, {}))
            if start:
                self._start(feed)
        except Exception as error:  # rclpy would swallow it without a word
            self._failure = explain(error)
            if not self._autostart:
                self.get_logger().error(self._failure)
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def _start(self, feed: Feed) -> None:
        self._stop()
        self._active = Activation(self, feed)
        self.get_logger().info(f"scoring with the model {feed.live.model.label}")

    def _stop(self) -> None:
        if self._active:
            self._active.close()
        self._active = None

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        changes = {parameter.name: parameter.value for parameter in parameters if parameter.name in PARAMETERS}
        try:
            settings = read_settings(self, changes)
            if self._active and settings != read_settings(self, {}):
                self._start(_new_feed(settings))
        except Exception as error:  # a refusal, where rclpy would end the node
            return SetParametersResult(successful=False, reason=explain(error))
        return SetParametersResult(successful=True)

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if self._active:
            self._active.reset()
        response.success = bool(self._active)
        response.message = "a new session has started" if self._active else "the node is not active"
        return response

    def _refuse_invalid_transitions(self) -> None:
        """rclpy raises when asked to, say, activate an active node, which would end the process."""
        service = next(service for service in self.services if service.srv_type is ChangeState)
        change_state = service.callback

        def guarded(request: Any, response: Any) -> Any:
            try:
                return change_state(request, response)
            except RuntimeError:
                response.success = False
                return response

        service.callback = guarded


def _new_feed(settings: Settings) -> Feed:
    model = load_model(settings.model)
    robot = read_urdf(settings.urdf, model.spec.points, settings.hand_links) if settings.urdf else None
    return Feed(Session(model), robot, settings.hand_links, settings.audio_format, settings.audio_delay)
