"""The small networks inside the towers. Each maps the last axis, and owes nothing to the others."""

from torch import Tensor, nn
from torch.nn.functional import gelu


class Shallow(nn.Module):
    """A hidden layer beside a linear path: as much as half an hour of people can teach."""

    def __init__(self, inputs: int, outputs: int, hidden: int = 64) -> None:
        super().__init__()
        self.direct = nn.Linear(inputs, outputs, bias=False)
        self.first = nn.Linear(inputs, hidden)
        self.last = nn.Linear(hidden, outputs, bias=False)
        nn.init.zeros_(self.first.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.direct(inputs) + self.last(gelu(self.first(inputs)))
        return outputs


class Deep(nn.Module):
    """Two hidden layers, for what the simulator can teach without end."""

    def __init__(self, inputs: int, outputs: int, hidden: int = 96) -> None:
        super().__init__()
        self.first = nn.Linear(inputs, hidden)
        self.second = nn.Linear(hidden, hidden)
        self.last = nn.Linear(hidden, outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = gelu(self.first(inputs))
        outputs: Tensor = self.last(hidden + gelu(self.second(hidden)))
        return outputs
